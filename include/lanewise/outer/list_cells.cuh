// Turns the bits of tested tiles into the lists of `outer_select`.
#pragma once

#include "lanewise/outer/test_tiles.cuh"
#include "lanewise/outer/write_pairs.cuh"

namespace lanewise::detail {

// The pairs of the earlier bands, and then those of each cell.
struct cell_count {
  const cell_summary* cells;
  const size_t* earlier;

  __device__ size_t operator()(size_t i) const {
    return i != 0 ? cells[i - 1].count : earlier != nullptr ? *earlier : 0;
  }
};

struct tested_band {
  const unsigned* words;
  const cell_summary* cells;
  const size_t* places;  // of each cell's first pair in the lists
  size_t* so_far;
  bool is_last;
};

// A cell whose pairs are to be listed.
class tested_cell {
 public:
  __device__ tested_cell(const bit_tiling& tiling, const tested_band& band, size_t cell)
      : steps_(band.cells[cell].steps), place_(band.places[cell]) {
    const size_t row = cell / tiling.by_across;
    const size_t across = cell - row * tiling.across;
    first_ = {tiling.rows.begin + row, across * tiling.cell()};
    row_in_tile_ = row % tiling.height;
    lanes_ = band.words + (row / tiling.height * tiling.across + across) * tiling.words_for_tile();
    before_ = lanes_ + tiling.steps;
    words_ = before_ + tiling.steps;
  }

  template <class List>
  __device__ void list_by_thread(const List& list) {
#pragma unroll 1
    while (steps_ != 0) {
      const unsigned step = take_lowest(steps_);
      const unsigned* word = words_ + before_[step];
      unsigned groups[bit_tiling::groups] = {};
#pragma unroll 1
      for (unsigned lanes = lanes_[step]; lanes != 0; lanes &= lanes - 1) {
        const unsigned passed = bit_tiling::of_row(*word++, row_in_tile_);
#pragma unroll
        for (unsigned k = 0; k < bit_tiling::groups; ++k)
          groups[k] += (passed >> k & 1) * (lanes & -lanes);
      }
#pragma unroll
      for (unsigned k = 0; k < bit_tiling::groups; ++k) {
        const size_t column = first_.column + (step * bit_tiling::step + k * warp_size);
#pragma unroll 1
        while (groups[k] != 0)
          list.put(place_++, 0, first_.row, 0, column + take_lowest(groups[k]));
      }
    }
  }

  // Gathers columns in shared memory, so that they are written in whole cache lines.
  template <class List>
  __device__ void list_by_warp(const List& list, unsigned steps) {
    constexpr unsigned most_found = 1024;
    __shared__ std::uint16_t all_found[bit_tiling::warps][most_found];
    std::uint16_t* found = all_found[warp_index()];
    const unsigned lanes_of_step = lanes_[lesser(lane_index(), steps - 1)];
    const unsigned before_step = before_[lesser(lane_index(), steps - 1)];
    unsigned count = 0;
#pragma unroll 1
    while (steps_ != 0 && place_ < list.room()) {
      const unsigned step = take_lowest(steps_);
      const unsigned lanes = value_in_lane(lanes_of_step, step);
      const unsigned at = value_in_lane(before_step, step) + votes_below(lanes);
      const unsigned passed =
          (lanes >> lane_index() & 1) != 0 ? bit_tiling::of_row(words_[at], row_in_tile_) : 0;
#pragma unroll
      for (unsigned k = 0; k < bit_tiling::groups; ++k) {
        const bool passes = (passed & 1U << k) != 0;
        const unsigned votes = __ballot_sync(whole_warp, passes);
        if (passes)
          found[count + votes_below(votes)] =
              step * bit_tiling::step + k * warp_size + lane_index();
        count += __popc(votes);
      }
      if (steps_ != 0 && count + bit_tiling::step <= most_found) continue;
      write_pairs(list, place_, count,
                  [&](size_t k) { return pair_position{first_.row, first_.column + found[k]}; });
      place_ += count;
      count = 0;
    }
  }

 private:
  unsigned steps_;  // those with pairs still to list
  size_t place_;
  pair_position first_;
  unsigned row_in_tile_;
  const unsigned* lanes_;
  const unsigned* before_;
  const unsigned* words_;
};

// A thread lists a cell with few pairs. A warp lists those with more, among `for_warp` cells.
template <class List>
__global__ __launch_bounds__(bit_tiling::threads) void list_cells(bit_tiling tiling,
                                                                  tested_band band,
                                                                  unsigned for_warp, List list) {
  const size_t cells = tiling.cells();
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *band.so_far = band.places[cells];
    if (band.is_last) list.finish(band.places[cells]);
  }
  constexpr unsigned few = 24;
  const auto wanted_in = [&](size_t cell) {
    return cell < cells && band.places[cell] < list.room() ? band.cells[cell].count : 0;
  };
  const size_t thread = size_t{blockIdx.x} * tiling.threads + threadIdx.x;
  const unsigned count = wanted_in(thread);
  const size_t first = thread / warp_size * for_warp;
  const bool has_many = lane_index() < for_warp && wanted_in(first + lane_index()) > few;
  if (count != 0 && count <= few) tested_cell(tiling, band, thread).list_by_thread(list);
#pragma unroll 1
  for (unsigned others = __ballot_sync(whole_warp, has_many); others != 0;) {
    tested_cell(tiling, band, first + take_lowest(others)).list_by_warp(list, tiling.steps);
  }
}

}  // namespace lanewise::detail
