// A team is the neighbouring threads that sort one segment: a lane, part of a warp, or many warps.
#pragma once

#include "lanewise/sort/warp_sort.cuh"

namespace lanewise::detail {

// The size of the team whose threads, with `Items` slots each, hold `length` items.
template <int Items>
LANEWISE_INLINE unsigned team_size(unsigned length) {
  return 1U << bit_width((greater(length, 1) - 1) / Items);
}

// Of a team of many warps, those that would hold only padding sit out, and need not exist.
template <int Items>
LANEWISE_INLINE unsigned working_threads(unsigned size, unsigned length) {
  constexpr unsigned per_warp = warp_size * Items;
  return size <= warp_size ? size : (length + per_warp - 1) / per_warp * warp_size;
}

// Teams of unlike size work side by side, the larger in the lower threads, so that each starts at
// a multiple of its size. If any is larger than a warp, the whole block makes each call together;
// else each warp does.
template <int Items>
struct team {
  unsigned begin;   // of the segment, in its tile
  unsigned length;  // 0 for a thread with nothing to sort
  unsigned size;
  unsigned rank;
  unsigned working;
  unsigned widest_in_warp;  // 0 where the whole warp has nothing to sort
  unsigned widest;          // of the teams that make calls together

  __device__ __forceinline__ team(unsigned segment_begin, unsigned segment_length, unsigned threads,
                                  unsigned widest_in_block)
      : begin(segment_begin),
        size(threads),
        rank(threadIdx.x & (size - 1)),
        working(working_threads<Items>(size, segment_length)) {
    length = rank < working ? segment_length : 0;
    widest_in_warp = __shfl_sync(whole_warp, length == 0 ? 0 : size, 0);
    widest = widest_in_block > warp_size ? widest_in_block : widest_in_warp;
  }

  // This thread has `Items` neighbouring slots. Those past the segment's end are padding.
  [[nodiscard]] __device__ unsigned slot(int i) const { return rank * Items + i; }
  [[nodiscard]] __device__ int filled() const { return static_cast<int>(length - slot(0)); }

  // Where a slot lies in shared memory.
  [[nodiscard]] __device__ unsigned place(unsigned of_slot) const {
    return skewed(begin + of_slot);
  }

  // Calls `use(i, place)` for each of this thread's slots that is not padding.
  template <class Use>
  __device__ __forceinline__ void for_each_filled(const Use& use) const {
    const unsigned first = afresh(begin + slot(0));
    const int count = afresh(filled());
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (i < count) use(i, skewed(first + i));
    }
  }

  [[nodiscard]] __device__ bool spans_warps() const { return widest > warp_size; }
  __device__ void sync() const { spans_warps() ? __syncthreads() : __syncwarp(); }

  // Over all the teams that call together.
  [[nodiscard]] __device__ bool any(bool holds) const {
    return (spans_warps() ? __syncthreads_or(holds) : __any_sync(whole_warp, holds)) != 0;
  }
};

// `exchange_words` for a partner in another warp, through `Items` shared words for each thread.
template <bool Mirrored, int Items, class Word>
__device__ __forceinline__ void exchange_between_warps(Word (&words)[Items], unsigned partner,
                                                       bool keeps_greater, bool takes_part,
                                                       Word* exchange) {
  const auto words_of = [&](unsigned thread) {
    return exchange + thread / warp_size * (warp_size * Items) + thread % warp_size;
  };
  if (takes_part) {
#pragma unroll
    for (int i = 0; i < Items; ++i) words_of(threadIdx.x)[i * warp_size] = words[i];
  }
  __syncthreads();
  if (takes_part) {
    Word others[Items];
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      others[i] = words_of(threadIdx.x ^ partner)[(Mirrored ? Items - 1 - i : i) * warp_size];
    }
    keep_one_of_each(words, others, keeps_greater);
  }
  __syncthreads();
}

// Sorts each team's words across its slots. Every comparison leaves the greater word in the
// higher slot, so padding would never leave the warps that sit out.
template <int Items, class Word>
__device__ __forceinline__ void sort_in_team(Word (&words)[Items], const team<Items>& crew,
                                             Word* exchange) {
  if (crew.widest_in_warp != 0) sort_runs_in_thread(words, Items);
#pragma unroll 1
  for (unsigned lanes = 2; lanes <= crew.widest; lanes *= 2) {
    const bool merges = lanes <= crew.size && crew.length != 0;
    const auto is_upper = [&](unsigned gap) { return (crew.rank & gap) != 0; };
    const auto meets = [&](unsigned partner) {
      return merges && (crew.rank ^ partner) < crew.working;
    };

    unsigned gap = lanes / 4;
    if (lanes > warp_size) {
      exchange_between_warps<true>(words, lanes - 1, is_upper(lanes / 2), meets(lanes - 1),
                                   exchange);
#pragma unroll 1
      for (; gap >= warp_size; gap /= 2) {
        exchange_between_warps<false>(words, gap, is_upper(gap), meets(gap), exchange);
      }
    }
    if (lanes > crew.widest_in_warp) continue;
    if (lanes <= warp_size) exchange_words<true>(words, lanes - 1, is_upper(lanes / 2), merges);
#pragma unroll 1
    for (; gap > 0; gap /= 2) exchange_words<false>(words, gap, is_upper(gap), merges);
    sort_bitonic(words, order_words{});
  }
}

// Sorts each team's segment of `tile`, in shared memory, where it lies.
template <int Items, class Word>
__device__ __forceinline__ void sort_segment(const team<Items>& crew, Word* tile, Word* exchange) {
  Word words[Items];
#pragma unroll
  for (Word& padding : words)
    padding = ~Word{0};  // sorts last, and a key that equals it is as good
  crew.for_each_filled([&](int i, unsigned place) { words[i] = tile[place]; });
  sort_in_team(words, crew, exchange);
  crew.for_each_filled([&](int i, unsigned place) { tile[place] = words[i]; });
}

}  // namespace lanewise::detail
