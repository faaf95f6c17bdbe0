// The plan of tiles for rows that fit in one block.
#pragma once

#include "lanewise/sort/tile_kernel.cuh"

namespace lanewise::detail {

struct row_tiles {
  // Short rows share a block of this size. A row of many warps has a block to itself.
  static constexpr unsigned shared_block_threads = 128;

  size_t items;
  size_t tiles;
  unsigned length;
  unsigned rows_per_tile;
  int team_bits;

  struct seating {
    unsigned threads;
    unsigned items;
    unsigned length;
    int team_bits;

    template <int Items>
    [[nodiscard]] __device__ team<Items> team_of(unsigned first_thread) const {
      const unsigned begin = ((first_thread + threadIdx.x) >> team_bits) * length;
      return {begin, begin < items ? length : 0, 1U << team_bits, 1U << team_bits};
    }
  };

  [[nodiscard]] bool teams_span_warps() const { return 1U << team_bits > warp_size; }
  [[nodiscard]] static unsigned shared_bytes() { return 0; }
  [[nodiscard]] __device__ size_t count() const { return tiles; }

  [[nodiscard]] __device__ extent place(size_t tile) const {
    const size_t size = rows_per_tile * length;
    return {tile * size, lesser(items - tile * size, size)};
  }

  [[nodiscard]] __device__ seating seat(size_t /*tile*/, extent place, char* /*memory*/) const {
    const unsigned threads = rows_per_tile == 1 ? 1 : rows_per_tile << team_bits;
    return {threads, static_cast<unsigned>(place.size), length, team_bits};
  }
};

template <int Items, class Job>
void sort_row_tiles(const gpu& on, const Job& job, const row_layout& layout,
                    typename Job::item* spare) {
  const auto length = static_cast<unsigned>(layout.length);
  const unsigned size = team_size<Items>(length);
  const bool alone = size > warp_size;
  const unsigned threads =
      alone ? working_threads<Items>(size, length) : row_tiles::shared_block_threads;
  const unsigned rows = alone ? 1 : threads * (tile_items_per_thread / Items) / size;
  const row_tiles plan{job.keys.size(), divide_up(layout.rows, rows), length, rows,
                       bit_width(size - 1)};
  launch_tiles<Items>(on, job, plan, plan.tiles, threads, spare);
}

// Picks the slots a thread so that less than a third of all slots are padding, for rows of three
// keys or more.
template <class Job>
void sort_row_tiles(const gpu& on, const Job& job, const row_layout& layout) {
  const size_t length = layout.length;
  const device_scratch<typename Job::item> spare(on, spare_items(job));

  if (length <= 4) return sort_row_tiles<4>(on, job, layout, spare.data());
  if (length <= 8) return sort_row_tiles<8>(on, job, layout, spare.data());
  // From three warps on, a row takes just as many warps as it fills.
  const bool fits_twelve =
      length <= 2 * warp_size * 12 && length <= size_t{3} << (bit_width(length - 1) - 2);
  if (fits_twelve) return sort_row_tiles<12>(on, job, layout, spare.data());
  sort_row_tiles<tile_items_per_thread>(on, job, layout, spare.data());
}

}  // namespace lanewise::detail
