// Sorts rows that fit in one warp's registers: one pass, and no scratch.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/memory_access.hpp"
#include "lanewise/sort/warp_sort.cuh"

namespace lanewise::detail {

// How rows fill the slots of a warp, and where those lie in its tile of shared memory. Each row
// takes `width` slots, its length rounded up to a power of two.
class warp_tiling {
 public:
  static constexpr int slots_per_lane = 16;  // enough loads in flight to fill the memory bus
  static constexpr unsigned slots = warp_size * slots_per_lane;
  static constexpr unsigned warps_per_block = 4;
  static constexpr unsigned threads = warps_per_block * warp_size;
  static constexpr unsigned tile_words = skewed(slots);

  explicit warp_tiling(size_t length)
      : length_(static_cast<unsigned>(length)),
        width_bits_(bit_width(length - 1)),
        interleaved_(length != width() && length < slots_per_lane) {
    for (unsigned i = 0; i < slots_per_lane; ++i) {
      const unsigned column = i & (width() - 1);
      step_[i] = column < length_
                     ? static_cast<int>((i >> width_bits_) * warp_size * length_ + column)
                     : -1;
    }
  }

  [[nodiscard]] __host__ __device__ unsigned width() const { return 1U << width_bits_; }
  [[nodiscard]] __host__ __device__ unsigned items() const {
    return (slots >> width_bits_) * length_;
  }

  // The distance in the tile from one run of 32 items to the next.
  [[nodiscard]] __device__ unsigned pitch() const {
    return interleaved_ ? warp_size : skewed(warp_size);
  }

  // Calls `use(i, place)` for each of this lane's slots that is not padding. The kernel is bound by
  // its instructions, so the two commonest layouts take none to find a place.
  template <class Use>
  __device__ __forceinline__ void for_each_slot(const Use& use) const {
    const unsigned first_slot = lane_index() * slots_per_lane;
    if (length_ == width()) {
#pragma unroll
      for (int i = 0; i < slots_per_lane; ++i) use(i, skewed(first_slot) + i);
    } else if (interleaved_) {
#pragma unroll
      for (int i = 0; i < slots_per_lane; ++i) {
        if (step_[i] >= 0) use(i, lane_index() * length_ + step_[i]);
      }
    } else {
      const unsigned column = first_slot & (width() - 1);
      const unsigned first_item = (first_slot >> width_bits_) * length_ + column;
#pragma unroll
      for (int i = 0; i < slots_per_lane; ++i) {
        if (column + i < length_) use(i, skewed(first_item + i));
      }
    }
  }

 private:
  unsigned length_;
  int width_bits_;
  // Whether lanes take whole rows in turn. A length that is no power of two then spreads them over
  // the banks, without any skew.
  bool interleaved_;
  int step_[slots_per_lane];  // from an interleaved lane's first item to that of each slot
};

template <class Keys, class Output, class Key = typename Keys::value_type>
__global__ __launch_bounds__(warp_tiling::threads) void sort_short_rows(Keys keys,
                                                                        warp_tiling tiling,
                                                                        sort_order<Key> order,
                                                                        Output out) {
  using word = word_t<Key>;
  constexpr int per_lane = warp_tiling::slots_per_lane;
  __shared__ word tiles[warp_tiling::warps_per_block][warp_tiling::tile_words];
  word* tile = tiles[warp_index()];
  word* striped = tile + lane_index();

  const size_t warps = size_t{gridDim.x} * warp_tiling::warps_per_block;
  const size_t warp = size_t{blockIdx.x} * warp_tiling::warps_per_block + warp_index();
#pragma unroll 1
  for (size_t first = warp * tiling.items(); first < keys.size(); first += warps * tiling.items()) {
    const auto count = static_cast<unsigned>(lesser(keys.size() - first, tiling.items()));
    const unsigned remaining = count - lesser(count, lane_index());

    // Load in memory order, and pass through shared memory so that a lane holds neighbours.
    const auto from = advanced(keys, first + lane_index());
    bits_t<Key> loaded[per_lane];
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      loaded[i] =
          i * warp_size < remaining ? detail::bit_cast<bits_t<Key>>(from[i * warp_size]) : 0;
    }
#pragma unroll
    for (int i = 0; i < per_lane; ++i)
      striped[i * tiling.pitch()] = order.encode(bit_cast<Key>(loaded[i]));
    __syncwarp();
    word words[per_lane];
#pragma unroll
    for (word& padding : words)
      padding = ~word{0};  // sorts last, and a key that equals it is as good
    tiling.for_each_slot([&](int i, unsigned place) { words[i] = tile[place]; });

    sort_runs_in_warp(words, tiling.width());

    // And back the same way.
    tiling.for_each_slot([&](int i, unsigned place) { tile[place] = words[i]; });
    __syncwarp();
    const auto to = advanced(out, first + lane_index());
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      const Key sorted = order.decode(static_cast<bits_t<Key>>(striped[i * tiling.pitch()]));
      if (i * warp_size < remaining) store(to, i * warp_size, sorted);
    }
  }
}

}  // namespace lanewise::detail
