// Sorting the words that a warp holds in registers.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/sort/network.hpp"

namespace lanewise::detail {

struct order_words {
  template <class Word>
  LANEWISE_INLINE void operator()(Word& a, Word& b) const {
    const Word low = lesser(a, b);
    b = greater(a, b);
    a = low;
  }
};

template <int Items, class Word>
__device__ __forceinline__ void keep_one_of_each(Word (&words)[Items], const Word (&others)[Items],
                                                 bool keeps_greater) {
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    words[i] = keeps_greater ? greater(words[i], others[i]) : lesser(words[i], others[i]);
  }
}

// Compares each word with one in lane `lane ^ partner`; the lane with `keeps_greater` takes the
// greater. Mirrored, word i meets the partner's word i from the end.
template <bool Mirrored, int Items, class Word>
__device__ __forceinline__ void exchange_words(Word (&words)[Items], unsigned partner,
                                               bool keeps_greater, bool takes_part = true) {
  Word others[Items];
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    others[i] = __shfl_xor_sync(whole_warp, words[Mirrored ? Items - 1 - i : i], partner);
  }
  if (takes_part) keep_one_of_each(words, others, keeps_greater);
}

template <int Run = 1, int Items, class Word>
__device__ __forceinline__ void sort_runs_in_thread(Word (&words)[Items], unsigned width) {
  if constexpr (Run < Items) {
    if (width <= Run) return;
    merge_runs<Run>(words, order_words{});
    sort_runs_in_thread<2 * Run>(words, width);
  }
}

// Lane l holds slots [l * Items, (l + 1) * Items). Sorts each run of `width` slots, a power of two.
// The network doubles its runs and merely stops at `width`, so one kernel serves every width.
template <int Items, class Word>
__device__ __forceinline__ void sort_runs_in_warp(Word (&words)[Items], unsigned width) {
  sort_runs_in_thread(words, width);
  for (unsigned lanes = 2; lanes * Items <= width; lanes *= 2) {
    // Mirroring the first step makes both halves bitonic, so every later step points one way.
    exchange_words<true>(words, lanes - 1, (lane_index() & lanes / 2) != 0);
    for (unsigned gap = lanes / 4; gap > 0; gap /= 2) {
      exchange_words<false>(words, gap, (lane_index() & gap) != 0);
    }
    sort_bitonic(words, order_words{});
  }
}

}  // namespace lanewise::detail
