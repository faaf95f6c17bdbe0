// Writes a sorted tile from shared memory: its `words`, and the payload that its `sources` name.
//
// Either output may be either input, so all of a tile's values are read before anything is written.
#pragma once

#include "lanewise/sort/buffers.cuh"
#include "lanewise/sort/tile_loads.cuh"

namespace lanewise::detail {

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

// A thread's share of the sorted keys, taken out of shared memory.
template <int Items, class Job>
class held_keys {
 public:
  template <class Word>
  __device__ __forceinline__ held_keys(const Job& job, const tile_share<Items>& mine,
                                       const Word* words) {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const auto key = job.order.decode(static_cast<bits>(words[mine.place(i)]));
      keys_[i] = afresh(detail::bit_cast<bits>(key));
    }
  }

  __device__ __forceinline__ void write(const Job& job, const tile_share<Items>& mine) const {
    const auto out = mine.part_of(job.out);
    mine.for_each([&](int i) { store(out, i * warp_size, bit_cast<typename Job::key>(keys_[i])); });
  }

 private:
  using bits = typename Job::word;

  bits keys_[Items];
};

template <int Items, class Payload>
__device__ __forceinline__ void store_positions(const Payload& payload, extent place,
                                                const tile_share<Items>& mine,
                                                const std::uint16_t* sources) {
  const auto out = mine.part_of(payload.out);
  const auto origin = payload.load(place.begin, place.begin);
  mine.for_each([&](int i) {
    store(out, i * warp_size, static_cast<typename Payload::item>(origin + sources[mine.place(i)]));
  });
}

// Values that fit a word are read in memory order, and put in order where the keys were.
template <int Items, class Payload, class Word, class Item = typename Payload::item>
__device__ __forceinline__ void store_small_values(const Payload& payload,
                                                   const tile_share<Items>& mine, Word* words,
                                                   const std::uint16_t* sources) {
  const auto values = mine.part_of(payload.values);
  Word loaded[Items] = {};
  mine.for_each([&](int i) {
    const auto value = static_cast<Item>(values[i * warp_size]);
    __builtin_memcpy(loaded + i, &value, sizeof(Item));
  });
#pragma unroll
  for (int i = 0; i < Items; ++i) words[mine.place(i)] = loaded[i];
  __syncthreads();
  const auto out = mine.part_of(payload.out);
  mine.for_each([&](int i) {
    store(out, i * warp_size, reinterpret_cast<const Item&>(words[skewed(sources[mine.place(i)])]));
  });
}

template <int Items, class Job, class Item = typename Job::item>
__device__ __forceinline__ void store_large_values(const Job& job, extent place,
                                                   const std::uint16_t* sources, Item* spare) {
  const auto& payload = job.payload;
  const auto one_by_one = [&](const auto& value_at) {
#pragma unroll 2
    for (unsigned slot = threadIdx.x; slot < place.size; slot += blockDim.x) {
      store(payload.out, place.begin + slot, value_at(place.begin + sources[skewed(slot)]));
    }
  };
  if (sizeof(Item) > 8 && !payload.maybe_in_place) {
    one_by_one([&](size_t i) { return payload.load(i); });
  } else if constexpr (has_bulky_values<Job>) {
#pragma unroll 1
    for (size_t i = place.begin + threadIdx.x; i < place.begin + place.size; i += blockDim.x) {
      detail::assign(spare[i], payload.load(i));
    }
    __syncthreads();
    one_by_one([&](size_t i) { return spare[i]; });
  } else {
    const tile_share<Items> mine(place);
    const auto out = mine.part_of(payload.out);
    packed_value<Item> held[Items] = {};
    mine.for_each([&](int i) { held[i].pack(payload.load(place.begin + sources[mine.place(i)])); });
    __syncthreads();
    mine.for_each([&](int i) { store(out, i * warp_size, held[i].unpack()); });
  }
}

template <int Items, class Job, class Word, class Item = typename Job::item>
__device__ __forceinline__ void store_tile(const Job& job, extent place, Word* words,
                                           const std::uint16_t* sources, Item* spare) {
  constexpr bool has_small_values = Job::has_values && sizeof(Item) <= sizeof(Word);
  if constexpr (Job::has_values && !has_small_values) {
    store_large_values<Items>(job, place, sources, spare);
  }
  const tile_share<Items> mine(place);
  if (!has_small_values && mine.is_empty()) return;
  if constexpr (Job::stable && !Job::has_values) store_positions(job.payload, place, mine, sources);
  const held_keys keys(job, mine, words);
  if constexpr (has_small_values) store_small_values(job.payload, mine, words, sources);
  keys.write(job, mine);
}

// Leaves a sorted part of a longer segment in `buffer`, to be merged.
template <class Job, class Word>
__device__ __forceinline__ void store_run(const Job& job, extent place, size_t segment_begin,
                                          const Word* words, const std::uint16_t* sources,
                                          const sort_buffer<Job>& buffer) {
  const auto count = static_cast<unsigned>(place.size);
#pragma unroll 4
  for (unsigned slot = threadIdx.x; slot < count; slot += blockDim.x) {
    buffer.words[place.begin + slot] = static_cast<typename Job::word>(words[skewed(slot)]);
    if constexpr (Job::stable) {
      detail::assign(buffer.items[place.begin + slot],
                     job.payload.load(place.begin + sources[skewed(slot)], segment_begin));
    }
  }
}

}  // namespace lanewise::detail
