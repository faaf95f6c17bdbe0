// Stores the product as one flat array, so that its shape does not matter.
#pragma once

#include "lanewise/core/lazy.hpp"

namespace lanewise::detail {

// The items that one thread stores with one instruction: 16 bytes of a plain array, else one item.
template <class Output>
constexpr int items_per_store() {
  if constexpr (is_dense<Output>) {
    using item = typename Output::value_type;
    if (std::is_trivial_v<item> && sizeof(item) == alignof(item) && sizeof(item) < 16) {
      return 16 / sizeof(item);
    }
  }
  return 1;
}

// The flat product is `head` single items, `packs` aligned packs, and more single items.
struct product_tiling {
  static constexpr unsigned threads = 256;
  static constexpr unsigned packs_per_thread = 4;
  static constexpr unsigned packs_per_tile = threads * packs_per_thread;
  static constexpr size_t alignment = 128;  // a warp then writes whole cache lines

  size_t head;
  size_t packs;
  divisor by_columns;
};

// Computes and stores `Count` pairs from `position` on.
template <int Count, class A, class B, class F, class Output>
__device__ __forceinline__ void store_pack(const A& a, const B& b, const F& f,
                                           const divisor& by_columns, size_t position,
                                           const Output& out) {
  size_t i = position / by_columns;
  size_t j = position - i * b.size();
  if constexpr (Count == 1) {
    store(out, position, f(a[i], b[j]));
  } else {
    using item = typename Output::value_type;
    struct alignas(16) {
      item items[Count];
    } pack;
    if (j + Count <= b.size()) {
      const auto row_item = a[i];
#pragma unroll
      for (int k = 0; k < Count; ++k) pack.items[k] = static_cast<item>(f(row_item, b[j + k]));
    } else {
#pragma unroll
      for (int k = 0; k < Count; ++k) {
        pack.items[k] = static_cast<item>(f(a[i], b[j]));
        if (++j == b.size()) j = 0, ++i;
      }
    }
    __stcs(reinterpret_cast<uint4*>(out.items + position), bit_cast<uint4>(pack));
  }
}

template <class A, class B, class F, class Output>
__global__ __launch_bounds__(product_tiling::threads) void store_product(A a, B b, F f,
                                                                         product_tiling tiling,
                                                                         Output out) {
  constexpr int per_pack = items_per_store<Output>();
  for (size_t tile = blockIdx.x; tile * tiling.packs_per_tile < tiling.packs; tile += gridDim.x) {
#pragma unroll
    for (unsigned round = 0; round < tiling.packs_per_thread; ++round) {
      const size_t pack = tile * tiling.packs_per_tile + round * tiling.threads + threadIdx.x;
      if (pack >= tiling.packs) break;
      store_pack<per_pack>(a, b, f, tiling.by_columns, tiling.head + pack * per_pack, out);
    }
  }

  // Fewer items than a block has threads lie outside the packs.
  if (per_pack > 1 && blockIdx.x == 0) {
    const size_t position = threadIdx.x + (threadIdx.x < tiling.head ? 0 : tiling.packs * per_pack);
    if (position < a.size() * b.size()) store_pack<1>(a, b, f, tiling.by_columns, position, out);
  }
}

}  // namespace lanewise::detail
