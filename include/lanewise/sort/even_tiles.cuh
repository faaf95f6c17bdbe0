// The plan of tiles whose segments are all of one length: rows that share a tile, or a single run.
#pragma once

#include "lanewise/sort/tile_kernel.cuh"

namespace lanewise::detail {

struct even_tiles {
  static constexpr bool mixed = false;

  template <int Items, class Job>
  static constexpr block_bounds bounds() {
    return {register_bound_threads<Items, Job>, 1};
  }

  run_list runs;
  unsigned shared_length = 0;  // of rows that share a tile, which then counts as one run

  struct seating {
    static constexpr unsigned threads = 1;  // one turn seats them all
    unsigned items;
    unsigned length;

    template <int Items, unsigned MostThreads>
    [[nodiscard]] __device__ team<Items, MostThreads> team_of(unsigned /*first_thread*/) const {
      const unsigned size = team_size<Items>(length);
      const unsigned begin = (threadIdx.x >> bit_width(size - 1)) * length;
      return {begin, begin < items ? length : 0, size, size};
    }
  };

  [[nodiscard]] bool teams_span_warps() const { return shared_length == 0; }
  [[nodiscard]] static unsigned shared_bytes() { return 0; }
  [[nodiscard]] __device__ size_t count() const { return runs.count(); }
  [[nodiscard]] __device__ size_t segment_begin(size_t tile) const {
    return runs[tile].segment.begin;
  }

  [[nodiscard]] __device__ tile_place place(size_t tile) const {
    if (runs.are_whole_rows()) return {runs.row(tile), false};
    const run mine = runs[tile];
    return {runs.place(mine), merge_passes(mine.segment.size, runs.run_bits()) != 0};
  }

  template <int Items>
  [[nodiscard]] __device__ seating seat(size_t /*tile*/, extent place, char* /*memory*/) const {
    const auto size = static_cast<unsigned>(place.size);
    return {size, shared_length != 0 ? shared_length : size};
  }
};

// Rows of a warp or less share a block of this size. A row of many warps has a block to itself.
inline constexpr unsigned shared_block_threads = 64;

template <int Items, class Job>
void sort_row_tiles(const gpu& on, const Job& job, unsigned length, const sort_buffer<Job>& spare) {
  const unsigned size = team_size<Items>(length);
  const bool alone = size > warp_size;
  const unsigned threads = alone ? working_threads<Items>(size, length) : shared_block_threads;
  const unsigned tile_items = alone ? length : threads / size * length;
  const run_list tiles(job.keys.size(), tile_items, bit_width(tile_items));
  launch_tiles<Items>(on, job, even_tiles{tiles, alone ? 0 : length}, tiles.most(), threads, spare);
}

// Picks the slots a thread so that less than a third of all slots are padding.
template <class Job>
void sort_row_tiles(const gpu& on, const Job& job, unsigned length, const sort_buffer<Job>& spare) {
  constexpr int most = most_items_per_thread<Job>;
  constexpr int fewer = most / 4 * 3;
  // From three warps on, a row takes just as many warps as it fills.
  const bool fits_fewer =
      length <= 2 * warp_size * fewer && length <= 3U << (bit_width(length - 1) - 2);
  if (fits_fewer) return sort_row_tiles<fewer>(on, job, length, spare);
  sort_row_tiles<most>(on, job, length, spare);
}

// Sorts each run with a block of its own: into the outputs, or into `spare` if it is to be merged.
template <class Job>
void sort_runs(const gpu& on, const Job& job, const run_list& runs, size_t blocks,
               const sort_buffer<Job>& spare) {
  constexpr int items = most_items_per_thread<Job>;
  launch_tiles<items>(on, job, even_tiles{runs}, blocks, (1U << runs.run_bits()) / items, spare);
}

}  // namespace lanewise::detail
