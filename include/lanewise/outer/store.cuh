// Stores the product as one flat array, so that its shape does not matter.
#pragma once

#include "lanewise/core/memory_access.hpp"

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

// `Count` neighbouring items of the product.
template <class Item, int Count>
struct alignas(Count == 1 ? alignof(Item) : 16) product_pack {
  uninitialized<Item, Count> items;

  // From a[i] and b[j] on, all in one row.
  template <class A, class B, class F>
  __device__ void fill_from_row(const A& a, const B& b, const F& f, size_t i, size_t j) {
    const auto row_item = a[i];
    const auto columns = advanced(b, j);
#pragma unroll
    for (int k = 0; k < Count; ++k) items.set(k, static_cast<Item>(f(row_item, columns[k])));
  }

  template <class A, class B, class F>
  __device__ void fill(const A& a, const B& b, const F& f, size_t i, size_t j) {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      items.set(k, static_cast<Item>(f(a[i], b[j])));
      if (++j == b.size()) j = 0, ++i;
    }
  }

  template <class Output>
  __device__ void store_at(const Output& out, size_t position) {
    if constexpr (Count == 1) {
      out.store(position, items[0]);
    } else {
      __stcs(reinterpret_cast<uint4*>(out.items + position), detail::bit_cast<uint4>(*this));
    }
  }
};

template <class A, class B, class F, class Output>
__global__ __launch_bounds__(product_tiling::threads) void store_product(A a, B b, F f,
                                                                         product_tiling tiling,
                                                                         Output out) {
  using item = stored_t<Output, decltype(f(a[0], b[0]))>;
  constexpr int per_pack = items_per_store<Output>();
  constexpr int rounds = product_tiling::packs_per_thread;
  constexpr unsigned stride = product_tiling::threads * per_pack;
  const size_t end = tiling.head + tiling.packs * per_pack;

#pragma unroll 1
  for (size_t tile = blockIdx.x; tile * tiling.packs_per_tile < tiling.packs; tile += gridDim.x) {
    const size_t first = tiling.head + (tile * tiling.packs_per_tile + threadIdx.x) * per_pack;
    if (first >= end) break;

    // All of a thread's packs are read before any is stored, so that the reads overlap.
    product_pack<item, per_pack> packs[rounds];
    const size_t row = first / tiling.by_columns;
    const size_t column = first - row * b.size();
    if (column + (rounds - 1) * stride + per_pack <= b.size()) {
#pragma unroll
      for (int r = 0; r < rounds; ++r) packs[r].fill_from_row(a, b, f, row, column + r * stride);
    } else {
#pragma unroll
      for (int r = 0; r < rounds; ++r) {
        const size_t position = lesser(first + r * stride, end - per_pack);
        const size_t i = position / tiling.by_columns;
        packs[r].fill(a, b, f, i, position - i * b.size());
      }
    }
#pragma unroll
    for (int r = 0; r < rounds; ++r) {
      if (first + r * stride < end) packs[r].store_at(out, first + r * stride);
    }
  }

  // Fewer items than a block has threads lie outside the packs. The last block takes them, as it
  // has the least to do.
  if (per_pack > 1 && blockIdx.x == gridDim.x - 1) {
    const unsigned thread = tiling.threads - 1 - threadIdx.x;
    const size_t position = thread < tiling.head ? thread : end + thread - tiling.head;
    const size_t i = position / tiling.by_columns;
    if (i < a.size()) store(out, position, f(a[i], b[position - i * b.size()]));
  }
}

}  // namespace lanewise::detail
