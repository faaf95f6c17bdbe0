// Where each tile of a radix pass puts its keys. A block counts the digits of a chunk of tiles, and
// then the chunks' counts are summed along each segment. No block waits for another.
#pragma once

#include <utility>

#include "lanewise/sort/radix_pass.cuh"

namespace lanewise::detail {

struct chunk {
  extent segment;
  unsigned first;  // of the segment's chunks
  unsigned count;  // of those
  unsigned index;  // among those; `count` or more where the number is one that no chunk has
};

// Both tables have a line for each tile or chunk, with a column for each digit. Without them there
// is a single tile.
template <class Layout>
struct digit_counts {
  Layout segments;
  int chunk_bits;  // the log of its keys
  unsigned tiles_per_chunk;
  unsigned most_unsummed;           // up to these chunks, each tile adds up a column for itself
  unsigned* before_tile = nullptr;  // within its chunk
  size_t* of_chunk = nullptr;

  // Chunks are numbered by where their segment starts, which takes no list and leaves a few gaps.
  [[nodiscard]] __device__ chunk first_chunk(size_t segment) const {
    const extent place = segments[segment];
    return {place, static_cast<unsigned>((place.begin >> chunk_bits) + segment),
            static_cast<unsigned>((place.size + low_bits(chunk_bits)) >> chunk_bits), 0};
  }

  [[nodiscard]] __device__ chunk find_chunk(unsigned number) const {
    const auto next = partition_point(1U, static_cast<unsigned>(segments.count()), [&](unsigned s) {
      return (segments.offset(s) >> chunk_bits) + s <= number;
    });
    chunk found = first_chunk(next - 1);
    found.index = number - found.first;
    return found;
  }

  [[nodiscard]] __device__ unsigned& tile_cell(size_t tile, unsigned digit) const {
    return before_tile[tile * radix_digits + digit];
  }

  [[nodiscard]] __device__ size_t& chunk_cell(size_t number, unsigned digit) const {
    return of_chunk[number * radix_digits + digit];
  }

  struct share {
    size_t before;  // the tile
    size_t in_segment;
  };

  // Of the keys with `digit`, once they are counted and summed.
  [[nodiscard]] __device__ __forceinline__ share of_tile(const chunk& mine, unsigned tile,
                                                         unsigned digit) const {
    share keys{tiles_per_chunk == 1 ? 0 : tile_cell(tile, digit), 0};
    if (mine.count > most_unsummed) {
      if (mine.index != 0) keys.before += chunk_cell(mine.first + mine.index, digit);
      keys.in_segment = chunk_cell(mine.first, digit);
      return keys;
    }
#pragma unroll 4
    for (unsigned other = 0; other < mine.count; ++other) {
      if (other == mine.index) keys.before += keys.in_segment;
      keys.in_segment += chunk_cell(mine.first + other, digit);
    }
    return keys;
  }
};

template <class Job, class Layout>
__global__ __launch_bounds__(radix_threads, 4) void count_digits(radix_pass<Job> pass,
                                                                 digit_counts<Layout> counts) {
  using tile_type = radix_tile<Job>;
  __shared__ unsigned so_far[radix_threads];
  // Start at the end, which the pass before has left in the cache, and leave the start there.
  const unsigned number = gridDim.x - 1 - blockIdx.x;
  const chunk mine = counts.find_chunk(number);
  if (mine.index >= mine.count) return;
  const unsigned digit = threadIdx.x;
  so_far[digit] = 0;
#pragma unroll 1
  for (unsigned i = 0; i < counts.tiles_per_chunk; ++i) {
    const tile_type tile(mine.segment, mine.index * counts.tiles_per_chunk + i);
    if (tile.count == 0) break;
    typename Job::word words[tile_type::per_thread] = {};
    pass.load(tile, words);
    if (counts.tiles_per_chunk != 1) {
      counts.tile_cell(number * counts.tiles_per_chunk + i, digit) = so_far[digit];
    }
    __syncthreads();
    tile.mine.for_each([&](int slot) { atomicAdd(so_far + pass.digit_of(words[slot]), 1U); });
    __syncthreads();
  }
  counts.chunk_cell(number, digit) = so_far[digit];
}

// As many of a line's counts as the cache writes at once.
struct alignas(16) count_sector {
  static constexpr unsigned digits = 4;
  static constexpr unsigned per_line = radix_digits / digits;

  size_t counts[digits];

  __device__ void operator+=(count_sector more) {
#pragma unroll
    for (unsigned i = 0; i < digits; ++i) counts[i] += more.counts[i];
  }
};

// Replaces each chunk's count by the sum of those before it, and the first one's by the sum of them
// all. A block takes a sector of a segment's lines, and each thread a run of the lines.
template <class Layout>
__global__ __launch_bounds__(radix_threads) void sum_digits(digit_counts<Layout> counts) {
  const chunk all = counts.first_chunk(blockIdx.x / count_sector::per_line);
  if (all.count <= counts.most_unsummed) return;
  const auto line = [&](unsigned index) -> count_sector& {
    const unsigned digit = blockIdx.x % count_sector::per_line * count_sector::digits;
    return reinterpret_cast<count_sector&>(counts.chunk_cell(all.first + index, digit));
  };
  const unsigned run = (all.count + radix_threads - 1) / radix_threads;
  const unsigned first = lesser(threadIdx.x * run, all.count);
  const unsigned end = lesser(first + run, all.count);

  count_sector sums{};
#pragma unroll 4
  for (unsigned i = first; i < end; ++i) sums += line(i);
#pragma unroll
  for (size_t& sum : sums.counts) {
    sum = block_sum_below<radix_threads>(sum);
    __syncthreads();
  }
#pragma unroll 4
  for (unsigned i = first; i < end; ++i) sums += std::exchange(line(i), sums);
  __syncthreads();
  if (threadIdx.x == radix_threads - 1) line(0) = sums;
}

}  // namespace lanewise::detail
