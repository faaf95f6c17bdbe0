// Reads a tile of a sort from the job's arrays into shared memory.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/gpu/registers.cuh"

namespace lanewise::detail {

// A thread's share of a tile as it is read and written. A warp has a run of the items, which its
// lanes take in turn, so every address is a constant distance from the first.
template <int Items>
class tile_share {
 public:
  __device__ __forceinline__ explicit tile_share(extent tile)
      : first_(afresh(warp_index() * warp_size * Items + lane_index())),
        held_(dealt_bits(static_cast<int>(tile.size - first_))),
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
  unsigned held_;
  size_t position_;
};

template <int Items, class Job, class Word>
__device__ __forceinline__ void load_keys(const Job& job, extent place, Word* words) {
  using key = typename Job::key;
  const tile_share<Items> mine(place);
  if (mine.is_empty()) return;
  const auto keys = mine.part_of(job.keys);
  bits_t<key> loaded[Items] = {};
  mine.for_each([&](int i) { loaded[i] = detail::bit_cast<bits_t<key>>(keys[i * warp_size]); });
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    words[mine.place(i)] = job.order.encode(bit_cast<key>(loaded[i]));
  }
}

// Gives each item the source that it has if its segment holds nothing else.
template <int Items, class Job>
__device__ __forceinline__ void set_own_sources(const Job& job, extent place,
                                                std::uint16_t* sources) {
  const tile_share<Items> mine(place);
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    sources[mine.place(i)] = job.has_local_positions() ? 0 : mine.slot(i);
  }
}

}  // namespace lanewise::detail
