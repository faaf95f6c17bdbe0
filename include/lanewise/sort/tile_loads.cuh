// Reads a tile of a sort from the job's arrays into shared memory.
#pragma once

#include "lanewise/sort/tile_share.cuh"

namespace lanewise::detail {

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
