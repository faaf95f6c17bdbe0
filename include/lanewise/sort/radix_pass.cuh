// One pass of a radix sort as a block sees it: what it reads and writes, and how it ranks a tile.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

inline constexpr int most_digit_bits = 8;
inline constexpr unsigned radix_threads = 1U << most_digit_bits;  // one for each digit
inline constexpr unsigned radix_warps = radix_threads / warp_size;

// The first pass reads the job's inputs and the last writes its outputs. Their buffers are null.
template <class Job>
struct radix_pass {
  using word = typename Job::word;
  using item = typename Job::item;

  struct buffer {
    word* words;
    item* items;
  };

  Job job;
  buffer from;
  buffer to;
  int shift;
  int bits;

  [[nodiscard]] __device__ unsigned last_digit() const { return (1U << bits) - 1; }

  [[nodiscard]] __device__ unsigned digit_of(word key) const {
    return static_cast<unsigned>((Job::stable ? job.order.ties()(key) : key) >> shift) &
           last_digit();
  }

  [[nodiscard]] __device__ item load_item(size_t position, const extent& segment) const {
    return from.words != nullptr ? from.items[position] : job.payload.load(position, segment.begin);
  }

  __device__ void store_word(size_t position, word key) const {
    if (to.words != nullptr) {
      to.words[position] = key;
    } else {
      store(job.out, position, job.order.decode(key));
    }
  }

  __device__ void store_item(size_t position, const item& moved) const {
    if (to.words != nullptr) {
      detail::assign(to.items[position], moved);
    } else {
      store(job.payload.out, position, moved);
    }
  }
};

// The words that a block holds in registers. A warp holds neighbours, dealt out to its lanes in
// turn, so that ballots rank them in input order.
template <class Job>
struct radix_tile {
  using word = typename Job::word;

  // Grouping in shared memory makes whole writes. Large items are whole writes by themselves.
  static constexpr bool stages_items = Job::stable && sizeof(typename Job::item) <= 16;
  static constexpr size_t staged_bytes =
      sizeof(word) + (stages_items ? sizeof(typename Job::item) : 0);
  static constexpr int per_thread = staged_bytes <= 8 ? 16 : (staged_bytes <= 16 ? 8 : 4);
  static constexpr unsigned size = radix_threads * per_thread;

  word words[per_thread] = {};
  unsigned count;
  int remaining;    // from this thread's first slot
  size_t position;  // of that slot; its others are `warp_size` apart

  [[nodiscard]] __device__ bool holds(int i) const {
    return i * static_cast<int>(warp_size) < remaining;
  }

  template <class Use>
  __device__ __forceinline__ void for_each_held(const Use& use) const {
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (holds(i)) use(i);
    }
  }

  __device__ __forceinline__ radix_tile(const radix_pass<Job>& pass, size_t first, size_t end)
      : count(static_cast<unsigned>(lesser(end - first, size))) {
    const unsigned slot = afresh(warp_index() * per_thread * warp_size + lane_index());
    remaining = static_cast<int>(count - slot);
    position = first + slot;
    if (pass.from.words != nullptr) {
      const word* const from = pass.from.words + position;
      for_each_held([&](int i) { words[i] = from[i * warp_size]; });
    } else {
      const auto keys = advanced(pass.job.keys, position);
      for_each_held([&](int i) { words[i] = detail::bit_cast<word>(keys[i * warp_size]); });
#pragma unroll
      for (word& key : words) key = pass.job.order.encode(bit_cast<typename Job::key>(key));
    }
  }
};

// Each word's rank in the tile once that is grouped by digit. Slots past its count come last.
template <class Job>
struct digit_ranks {
  using tile_type = radix_tile<Job>;

  unsigned ranks[tile_type::per_thread];
  unsigned start;  // of the group whose digit is this thread's number
  unsigned count;

  // The caller puts a barrier between one tile's ranks and the next's.
  __device__ __forceinline__ digit_ranks(const radix_pass<Job>& pass, const tile_type& tile) {
    __shared__ std::uint16_t of_warp[radix_warps][radix_threads];
    std::uint16_t* const seen = of_warp[warp_index()];
    const auto digit_at = [&](int i) {
      return tile.holds(i) ? pass.digit_of(tile.words[i]) : pass.last_digit();
    };

    // Rank within the warp.
    for (unsigned digit = lane_index(); digit < radix_threads; digit += warp_size) seen[digit] = 0;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < tile_type::per_thread; ++i) {
      const unsigned digit = digit_at(i);
      const unsigned peers = lanes_with_same(digit, pass.bits);
      ranks[i] = seen[digit] + votes_below(peers);
      __syncwarp();
      if (peers >> lane_index() == 1) seen[digit] = static_cast<std::uint16_t>(ranks[i] + 1);
      __syncwarp();
    }
    __syncthreads();

    // Add what lies in lower digits, and in lower warps.
    count = 0;
#pragma unroll
    for (const auto& counts : of_warp) count += counts[threadIdx.x];
    start = block_sum_below<radix_threads>(count);
    unsigned before = start;
#pragma unroll
    for (auto& counts : of_warp) {
      const unsigned own = counts[threadIdx.x];
      counts[threadIdx.x] = static_cast<std::uint16_t>(before);
      before += own;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < tile_type::per_thread; ++i) ranks[i] += seen[digit_at(i)];
  }

  __device__ __forceinline__ static unsigned lanes_with_same(unsigned digit, int bits) {
    unsigned peers = whole_warp;
#pragma unroll
    for (int bit = 0; bit < most_digit_bits; ++bit) {
      if (bit == bits) break;
      const bool set = (digit >> bit & 1) != 0;
      peers &= __ballot_sync(whole_warp, set) ^ (set ? 0 : whole_warp);
    }
    return peers;
  }
};

}  // namespace lanewise::detail
