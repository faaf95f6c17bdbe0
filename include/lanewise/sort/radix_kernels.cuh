// The kernels of one pass over many segments: count each chunk's digits, turn the counts into
// places, and move the keys with their payload. No block waits for another.
#pragma once

#include "lanewise/sort/radix_chunks.cuh"
#include "lanewise/sort/radix_pass.cuh"

namespace lanewise::detail {

inline constexpr int radix_resident_blocks = 4;  // caps the registers, which fewer would pay for

template <class Job, class Chunks>
__global__ __launch_bounds__(radix_threads) void count_digits(radix_pass<Job> pass, Chunks chunks,
                                                              size_t* counters) {
  __shared__ unsigned counts[radix_threads];
#pragma unroll 1
  for (size_t index = blockIdx.x; index < chunks.count(); index += gridDim.x) {
    const auto [begin, size] = chunks[index].place(chunks.chunk_items);
    counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 1
    for (size_t first = begin; first < begin + size; first += radix_tile<Job>::size) {
      const radix_tile<Job> tile(pass, first, begin + size);
      tile.for_each_held([&](int i) { atomicAdd(counts + pass.digit_of(tile.words[i]), 1U); });
    }
    __syncthreads();
    counters[index * radix_threads + threadIdx.x] = counts[threadIdx.x];
  }
}

// Replaces each count by the sum of those in the segment's earlier chunks, and in its first chunk
// by the sum of them all. The warps of all the segment's blocks take its digits in turn, and their
// lanes each take a run of its chunks.
template <class Chunks>
__global__ __launch_bounds__(radix_threads) void sum_digits(Chunks chunks, unsigned digits,
                                                            size_t* counters) {
#pragma unroll 1
  for (size_t index = blockIdx.x; index < chunks.count(); index += gridDim.x) {
    const chunk mine = chunks[index];
    const unsigned all = mine.of;
    const unsigned run = (all + warp_size - 1) / warp_size;
    const unsigned first = lesser(lane_index() * run, all);
    const unsigned end = lesser(first + run, all);
#pragma unroll 1
    for (unsigned digit = mine.index * radix_warps + warp_index(); digit < digits;
         digit += all * radix_warps) {
      size_t* const column = counters + (index - mine.index) * radix_threads + digit;
      size_t sum = 0;
#pragma unroll 4
      for (unsigned i = first; i < end; ++i) sum += column[i * radix_threads];
      const size_t total = warp_sum(sum);
      sum = warp_running_sum(sum) - sum;
#pragma unroll 4
      for (unsigned i = first; i < end; ++i) {
        const size_t count = column[i * radix_threads];
        column[i * radix_threads] = i == 0 ? total : sum;
        sum += count;
      }
    }
  }
}

// Without `counters` there is one segment, of one tile. `on_start(digit, position)` hears where
// each digit's keys start in the first segment.
template <class Job, class Chunks, class OnStart>
__global__ __launch_bounds__(radix_threads, radix_resident_blocks) void move_by_digit(
    radix_pass<Job> pass, Chunks chunks, const size_t* counters, OnStart on_start) {
  using tile_type = radix_tile<Job>;
  using item = typename Job::item;
  __shared__ typename Job::word words[tile_type::size];
  __shared__ uninitialized<item, tile_type::stages_items ? tile_type::size : 1> items;
  __shared__ size_t rank_to_position[radix_threads];
  const unsigned digit = threadIdx.x;

#pragma unroll 1
  for (size_t index = blockIdx.x; index < chunks.count(); index += gridDim.x) {
    const chunk mine = chunks[index];
    const extent place = mine.place(chunks.chunk_items);
    if (place.size == 0) continue;
    size_t next = mine.segment.begin;
    if (counters != nullptr) {
      next +=
          block_sum_below<radix_threads>(counters[(index - mine.index) * radix_threads + digit]);
      if (mine.index != 0) next += counters[index * radix_threads + digit];
    }

#pragma unroll 1
    for (size_t first = place.begin; first < place.begin + place.size; first += tile_type::size) {
      const tile_type tile(pass, first, place.begin + place.size);
      const digit_ranks<Job> ranked(pass, tile);
      if (counters == nullptr) next += ranked.start;
      if (index == 0 && first == place.begin) on_start(digit, next);
      rank_to_position[digit] = next - ranked.start;
      next += ranked.count;

      // Group the tile by digit.
      tile.for_each_held([&](int i) {
        words[ranked.ranks[i]] = tile.words[i];
        if constexpr (tile_type::stages_items) {
          items.set(ranked.ranks[i], pass.load_item(tile.position + i * warp_size, mine.segment));
        }
      });
      __syncthreads();

      // Keys that have changed since they were counted must not push a write out of the segment.
      const auto position_of = [&](unsigned rank) {
        return lesser(rank_to_position[pass.digit_of(words[rank])] + rank,
                      mine.segment.begin + mine.segment.size - 1);
      };
      const unsigned thread = afresh(threadIdx.x);
#pragma unroll 4
      for (unsigned i = 0; i < tile_type::size; i += radix_threads) {
        const unsigned rank = i + thread;
        if (rank >= tile.count) continue;
        const size_t position = position_of(rank);
        pass.store_word(position, words[rank]);
        if constexpr (tile_type::stages_items) pass.store_item(position, items[rank]);
      }
      if constexpr (Job::stable && !tile_type::stages_items) {
        tile.for_each_held([&](int i) {
          pass.store_item(position_of(ranked.ranks[i]),
                          pass.load_item(tile.position + i * warp_size, mine.segment));
        });
      }
      __syncthreads();
    }
  }
}

}  // namespace lanewise::detail
