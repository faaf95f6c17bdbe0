// What steers the compiler's use of registers.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

// The same value, which the compiler must take to be new. It otherwise works out all that follows
// from it before the loop round it, and then has no registers for that.
template <class T>
__device__ __forceinline__ T afresh(T value) {
  if constexpr (sizeof(T) == 4) asm volatile("" : "+r"(value));
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 8) asm volatile("" : "+l"(value));
#endif
  return value;
}

// 1 and -1, for a multiplication that no stage of the compiler can see through.
[[maybe_unused]] static __constant__ unsigned units[2] = {1, ~0U};

// `if (wanted) sum += term`, as one multiply-add. The compiler would take a select and an addition,
// which compete with comparisons for the same half of the processor.
__device__ __forceinline__ void add_if(bool wanted, unsigned term, unsigned& sum) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mad.lo.u32 %0, %2, %3, %0; }"
      : "+r"(sum)
      : "r"(unsigned{wanted}), "r"(units[0]), "r"(term));
#else
  if (wanted) sum += term;
#endif
}

// A value packed into whole registers, of which each member of a struct would otherwise take one.
template <class Item>
struct packed_value {
  unsigned words[(sizeof(Item) + 3) / 4];

  __device__ __forceinline__ void pack(Item item) {
    __builtin_memcpy(words, &item, sizeof(Item));
#pragma unroll
    for (unsigned& word : words) word = afresh(word);
  }

  [[nodiscard]] __device__ __forceinline__ Item unpack() const {
    uninitialized<Item, 1> item;
    __builtin_memcpy(item.bytes, words, sizeof(Item));
    return item[0];
  }
};

}  // namespace lanewise::detail
