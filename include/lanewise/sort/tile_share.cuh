// A thread's share of a tile as it is read and written.
#pragma once

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/gpu/registers.cuh"

namespace lanewise::detail {

// A warp has a run of the items, which its lanes take in turn. So every address is a constant
// distance from the first, and ballots rank the items in input order.
template <int Items>
class tile_share {
 public:
  __device__ __forceinline__ explicit tile_share(extent tile)
      : first_(afresh(warp_index() * warp_size * Items + lane_index())),
        held_(low_bits((greater(static_cast<int>(tile.size - first_), 0) + warp_size - 1) /
                       warp_size)),
        position_(tile.begin + first_) {}

  [[nodiscard]] __device__ unsigned slot(int i) const { return first_ + i * warp_size; }
  [[nodiscard]] __device__ unsigned place(int i) const {
    return skewed(first_) + i * skewed(warp_size);
  }

  // Item i is at `i * warp_size` of what this returns.
  template <class Access>
  [[nodiscard]] __device__ auto part_of(const Access& access) const {
    return advanced(access, position_);
  }

  [[nodiscard]] __device__ size_t position(int i) const { return position_ + i * warp_size; }
  [[nodiscard]] __device__ bool holds(int i) const { return (held_ & 1U << i) != 0; }
  [[nodiscard]] __device__ bool is_empty() const { return held_ == 0; }

  template <class Use>
  __device__ __forceinline__ void for_each(const Use& use) const {
    const unsigned held = afresh(held_);
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if ((held & 1U << i) != 0) use(i);
    }
  }

 private:
  unsigned first_;
  unsigned held_;  // a bit for each item
  size_t position_;
};

}  // namespace lanewise::detail
