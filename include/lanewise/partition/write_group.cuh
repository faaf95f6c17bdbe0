// Writes items that a block has grouped in shared memory.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

// A tile of items in shared memory, which can also be read as words.
template <class Item, unsigned Count>
struct alignas(greater(alignof(Item), 16)) grouped_items {
  uninitialized<Item, Count> items;
  unsigned overhang;  // what a read of the last word that is not aligned runs into
};

// Copies `count` bytes, so that each warp writes aligned lines of whole words. Both addresses are
// multiples of `Alignment`, and `from` lies in `grouped_items`.
template <unsigned Threads, size_t Alignment>
__device__ __forceinline__ void copy_to_global(unsigned char* to, const unsigned char* from,
                                               unsigned count) {
  constexpr unsigned word = sizeof(unsigned);
  const auto past = [](const void* address, unsigned boundary) {
    return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % boundary);
  };
  unsigned shift = 0;
  if constexpr (Alignment < word) {
    const unsigned head = lesser((word - past(to, word)) % word, count);
    const unsigned tail = (count - head) % word;
    if (threadIdx.x < head) to[threadIdx.x] = from[threadIdx.x];
    if (threadIdx.x < tail) to[count - 1 - threadIdx.x] = from[count - 1 - threadIdx.x];
    to += head;
    count -= head;
    shift = past(from + head, word);
    from = from + head - shift;
  }
  const auto copy = [&](unsigned i) {
    const auto* const words = reinterpret_cast<const unsigned*>(from);
    reinterpret_cast<unsigned*>(to)[i] =
        Alignment < word ? __funnelshift_r(words[i], words[i + 1], 8 * shift) : words[i];
  };
  unsigned i = threadIdx.x - past(to, warp_size * word) / word;
  if (i >= Threads) i += Threads;  // it was negative
#pragma unroll 4
  for (; i < count / word; i += Threads) copy(i);
}

// Writes `count` items, from `items` on, to position `first` of `out`, or as many as fit.
template <unsigned Threads, class Output, class Item>
__device__ __forceinline__ void write_group(const Output& out, size_t first, const Item* items,
                                            unsigned count) {
  const auto fit = static_cast<unsigned>(fitting(out, first, count));
  if (fit == 0) return;
  const auto to = advanced(out, first);
  constexpr bool is_one_store = sizeof(Item) == alignof(Item) && sizeof(Item) > 4;
  if constexpr (std::is_same_v<Output, dense_array<Item>> && !is_one_store) {
    copy_to_global<Threads, alignof(Item)>(reinterpret_cast<unsigned char*>(to.items),
                                           reinterpret_cast<const unsigned char*>(items),
                                           fit * sizeof(Item));
  } else {
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < fit; i += Threads) store(to, i, items[i]);
  }
}

}  // namespace lanewise::detail
