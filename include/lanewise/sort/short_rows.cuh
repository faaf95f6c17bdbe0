// Sorts rows that fit in one warp's registers: one pass, and no scratch.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/memory_access.hpp"
#include "lanewise/sort/warp_sort.cuh"

namespace lanewise::detail {

#ifndef LW_SORT_BLOCKS
#define LW_SORT_BLOCKS 9
#endif
// How rows fill the slots of a warp. Each row takes `width` slots, its length rounded up to a power
// of two.
struct warp_tiling {
  static constexpr int slots_per_lane = 16;  // enough loads in flight to fill the memory bus
  static constexpr unsigned slots = warp_size * slots_per_lane;
  static constexpr unsigned warps_per_block = 4;

  unsigned length;
  int width_bits;

  explicit warp_tiling(size_t row_length)
      : length(static_cast<unsigned>(row_length)), width_bits(bit_width(row_length - 1)) {}

  [[nodiscard]] __host__ __device__ unsigned width() const { return 1U << width_bits; }
  [[nodiscard]] __host__ __device__ unsigned items() const {
    return (slots >> width_bits) * length;
  }

  // Where the word in a lane's i-th slot lies in shared memory. Slots that only pad their row all
  // lead to `spare`.
  [[nodiscard]] __device__ unsigned place_of(int i, unsigned spare) const {
    const unsigned slot = lane_index() * slots_per_lane + i;
    const unsigned column = slot & (width() - 1);
    return column < length ? skewed((slot >> width_bits) * length + column) : spare;
  }
};

template <class Keys, class Output, class Key = typename Keys::value_type>
__global__ __launch_bounds__(warp_tiling::warps_per_block* warp_size, LW_SORT_BLOCKS * 4 / sizeof(word_t<Key>)) void sort_short_rows(
    Keys keys, warp_tiling tiling, sort_order<Key> order, Output out) {
  using word = word_t<Key>;
  constexpr int per_lane = warp_tiling::slots_per_lane;
  constexpr unsigned spare = skewed(warp_tiling::slots);
  __shared__ word tiles[warp_tiling::warps_per_block][spare + 1];
  word* tile = tiles[warp_index()];
  const unsigned lane = lane_index();
  if (lane == 0) tile[spare] = ~word{0};  // padding sorts last, and a key that equals it is as good

  const size_t warps = size_t{gridDim.x} * warp_tiling::warps_per_block;
  const size_t warp = size_t{blockIdx.x} * warp_tiling::warps_per_block + warp_index();
  for (size_t first = warp * tiling.items(); first < keys.size(); first += warps * tiling.items()) {
    const auto remaining = static_cast<int>(lesser(keys.size() - first, tiling.items()) - lane);

    // Load in memory order, and pass through shared memory so that a lane holds neighbours.
    const auto from = advanced(keys, first + lane);
    word words[per_lane];
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      words[i] = static_cast<int>(i * warp_size) < remaining ? bit_cast<bits_t<Key>>(from[i * warp_size]) : 0;
    }
#pragma unroll
    for (int i = 0; i < per_lane; ++i) tile[skewed(i * warp_size) + lane] = order.encode(bit_cast<Key>(static_cast<bits_t<Key>>(words[i])));
    __syncwarp();
#pragma unroll
    for (int i = 0; i < per_lane; ++i) words[i] = tile[tiling.place_of(i, spare)];

    sort_runs_in_warp(words, tiling.width());

    // And back the same way.
    const auto to = advanced(out, first + lane);
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      if (const unsigned place = tiling.place_of(i, spare); place != spare) tile[place] = words[i];
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      const auto sorted = static_cast<bits_t<Key>>(tile[skewed(i * warp_size) + lane]);
      if (static_cast<int>(i * warp_size) < remaining) store(to, i * warp_size, order.decode(sorted));
    }
  }
}

}  // namespace lanewise::detail
