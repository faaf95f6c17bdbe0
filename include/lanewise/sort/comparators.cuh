// The comparators of a sorting network on the GPU: within a thread, and between two lanes.
//
// A multiprocessor compares and selects integers at half the rate at which it issues instructions,
// while its multiplier stands idle. So these hand part of their work to the multiplier.
#pragma once

#include "lanewise/gpu/registers.cuh"

namespace lanewise::detail {

// Whichever of `a` and `b` is not `one`.
__device__ __forceinline__ unsigned the_other(unsigned a, unsigned b, unsigned one) {
  return one * units[1] + (a * units[0] + b);
}

__device__ __forceinline__ std::uint64_t the_other(std::uint64_t a, std::uint64_t b,
                                                   std::uint64_t one) {
  const auto half = [&](int shift) {
    const auto of = [&](std::uint64_t word) { return static_cast<unsigned>(word >> shift); };
    return std::uint64_t{the_other(of(a), of(b), of(one))} << shift;
  };
  return half(32) | half(0);
}

// Two in three of its 32-bit comparators multiply, which loads both units alike. It is for a
// network that is unrolled, so that `made_` is a constant at each.
class order_words {
 public:
  template <class Word>
  __device__ __forceinline__ void operator()(Word& a, Word& b) const {
    const Word low = lesser(a, b);
    b = sizeof(Word) == 4 && made_++ % 3 == 0 ? greater(a, b) : the_other(a, b, low);
    a = low;
  }

 private:
  mutable int made_ = 0;
};

// A move by multiplying has to wait for its comparison, so only every other `turn` takes that way.
template <class Word>
__device__ __forceinline__ void keep_one(Word& mine, Word other, bool keeps_greater,
                                         [[maybe_unused]] int turn) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) {
    if (turn % 2 == 0) {
      asm("{ .reg .pred up; setp.ne.u32 up, %2, 0;"
          "  @up max.u32 %0, %0, %1; @!up min.u32 %0, %0, %1; }"
          : "+r"(mine)
          : "r"(other), "r"(unsigned{keeps_greater}));
    } else {
      asm("{ .reg .pred up, takes; setp.ne.u32 up, %2, 0; setp.lt.xor.u32 takes, %1, %0, up;"
          "  @takes mul.lo.u32 %0, %1, %3; }"
          : "+r"(mine)
          : "r"(other), "r"(unsigned{keeps_greater}), "r"(units[0]));
    }
  } else
#endif
    mine = (other < mine) != keeps_greater ? other : mine;
}

// Compares each word with one in lane `lane ^ partner`; the lane with `keeps_greater` takes the
// greater. Mirrored, word i meets the partner's word i from the end.
template <bool Mirrored, int Items, class Word>
__device__ __forceinline__ void exchange_words(Word (&words)[Items], unsigned partner,
                                               bool keeps_greater, bool takes_part) {
  // Words from both ends go in batches, so that few copies are held at once.
  constexpr int half = (Items + 1) / 2;
  constexpr int batch = sizeof(Word) == 4 && Items <= 16 ? 8 : 4;
#pragma unroll
  for (int first = 0; first < half; first += batch) {
    Word others[Items];
    const auto for_each_in_batch = [&](const auto& use) {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if (lesser(i, Items - 1 - i) / batch == first / batch) use(i);
      }
    };
    for_each_in_batch([&](int i) {
      others[i] = __shfl_xor_sync(whole_warp, words[Mirrored ? Items - 1 - i : i], partner);
    });
    if (takes_part)
      for_each_in_batch([&](int i) { keep_one(words[i], others[i], keeps_greater, i); });
  }
}

}  // namespace lanewise::detail
