// Moves a tile of a sort between the job's arrays and shared memory.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/sort/stable_team.cuh"

namespace lanewise::detail {

// A tile has this many items for each thread: enough loads in flight to fill the memory bus.
inline constexpr int tile_items_per_thread = 16;

// Larger values than this are too many for the registers, so in place they pass through scratch.
template <class Job>
inline constexpr bool has_bulky_values = Job::has_values && sizeof(typename Job::item) > 32;

// The size of that scratch, the `spare` of the functions here.
template <class Job>
size_t spare_items(const Job& job) {
  if constexpr (has_bulky_values<Job>) {
    if (job.payload.maybe_in_place) return job.keys.size();
  }
  return 0;
}

// A thread's share of a tile as it is read and written. A warp has a run of the items, which its
// lanes take in turn, so every address is a constant distance from the first.
class tile_share {
 public:
  __device__ __forceinline__ explicit tile_share(extent tile)
      : first_(afresh(warp_index() * warp_size * tile_items_per_thread + lane_index())),
        remaining_(static_cast<int>(tile.size - first_)),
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

  template <class Use>
  __device__ __forceinline__ void for_each(const Use& use) const {
#pragma unroll
    for (int i = 0; i < tile_items_per_thread; ++i) {
      if (i * static_cast<int>(warp_size) < remaining_) use(i);
    }
  }

 private:
  unsigned first_;
  int remaining_;
  size_t position_;
};

template <class Job, class Word>
__device__ __forceinline__ void load_keys(const Job& job, extent place,
                                          const stable_tile<Word>& tile) {
  using key = typename Job::key;
  const tile_share mine(place);
  const auto keys = mine.part_of(job.keys);
  bits_t<key> loaded[tile_items_per_thread] = {};
  mine.for_each([&](int i) { loaded[i] = detail::bit_cast<bits_t<key>>(keys[i * warp_size]); });
#pragma unroll
  for (int i = 0; i < tile_items_per_thread; ++i) {
    tile.words[mine.place(i)] = job.order.encode(bit_cast<key>(loaded[i]));
    // A segment of one item gets no team.
    if constexpr (Job::stable)
      tile.sources[mine.place(i)] = job.has_local_positions() ? 0 : mine.slot(i);
  }
}

// A value packed into whole registers, of which each member of a struct would otherwise take one.
template <class Item>
struct packed_value {
  unsigned words[(sizeof(Item) + 3) / 4];

  __device__ __forceinline__ void pack(const Item& item) {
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

// In place, has read all of the tile's values, in every thread, before it writes any.
template <class Job, class Item = typename Job::item>
__device__ __forceinline__ void store_payload(const Job& job, extent place,
                                              const std::uint16_t* sources, Item* spare) {
  const tile_share mine(place);
  const auto out = mine.part_of(job.payload.out);
  const auto one_by_one = [&] {
#pragma unroll 2
    for (unsigned slot = threadIdx.x; slot < place.size; slot += blockDim.x) {
      const size_t from = place.begin + sources[skewed(slot)];
      store(job.payload.out, place.begin + slot,
            spare != nullptr ? spare[from] : job.payload.load(from, 0));
    }
  };
  if constexpr (has_bulky_values<Job>) {
#pragma unroll 1
    for (size_t i = place.begin + threadIdx.x; spare != nullptr && i < place.begin + place.size;
         i += blockDim.x) {
      detail::assign(spare[i], job.payload.load(i));
    }
    __syncthreads();
    one_by_one();
  } else if constexpr (Job::has_values) {
    if (sizeof(Item) > 8 && !job.payload.maybe_in_place) return one_by_one();
    packed_value<Item> held[tile_items_per_thread] = {};
    mine.for_each(
        [&](int i) { held[i].pack(job.payload.load(place.begin + sources[mine.place(i)])); });
    __syncthreads();
    mine.for_each([&](int i) { store(out, i * warp_size, held[i].unpack()); });
  } else {
    mine.for_each([&](int i) {
      store(out, i * warp_size,
            job.payload.load(place.begin + sources[mine.place(i)], place.begin));
    });
  }
}

template <class Job, class Word>
__device__ __forceinline__ void store_keys(const Job& job, extent place, const Word* words) {
  const tile_share mine(place);
  const auto out = mine.part_of(job.out);
  mine.for_each([&](int i) {
    store(out, i * warp_size,
          job.order.decode(static_cast<typename Job::word>(words[mine.place(i)])));
  });
}

}  // namespace lanewise::detail
