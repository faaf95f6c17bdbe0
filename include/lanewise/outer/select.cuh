// `outer_select` on the GPU: chooses the kernels and launches them.
#pragma once

#include "lanewise/outer/dealers.cuh"
#include "lanewise/outer/dealt_select.cuh"
#include "lanewise/outer/list_cells.cuh"

namespace lanewise::detail {

// Tiles of bits pay where rows fill a step, and there are tiles enough for the device.
inline constexpr size_limit least_columns_for_bits{128, 40};
inline constexpr size_limit least_pairs_for_bits{size_t{1} << 22, 300};
// A band of rows has at most so many pairs and cells, which bounds the scratch to 160 MB.
inline constexpr size_limit pairs_in_a_band{size_t{1} << 30, 8192};
inline constexpr size_t cells_in_a_band = size_t{1} << 20;
// Small products wait for their slowest lane or warp, and so give each less to do.
inline constexpr size_limit least_pairs_for_long_cells{size_t{1} << 26, 50'000};
inline constexpr unsigned steps_of_short_cell = 8;
inline constexpr size_limit least_pairs_for_long_pieces{size_t{1} << 22, 1000};
// Cells with many pairs are best spread over many more warps than a device holds.
inline constexpr size_limit warps_to_list{65536, 8};

// The tiling of the first band.
inline bit_tiling plan_bits(size_t rows, size_t columns) {
  const bool is_large = rows * columns >= least_pairs_for_long_cells();
  bit_tiling tiling{};
  tiling.steps =
      lesser(divide_up(columns, tiling.step), is_large ? warp_size : steps_of_short_cell);
  tiling.across = divide_up(columns, tiling.cell());
  tiling.by_across = divisor(tiling.across);
  const size_t cells = lesser(pairs_in_a_band() / tiling.cell(), cells_in_a_band);
  const size_t tiles_down = greater(cells / tiling.across / tiling.height, 1);
  tiling.rows = {0, lesser(tiles_down * tiling.height, rows)};
  return tiling;
}

template <class Product, class List>
void select_in_tiles(const gpu& on, const Product& pairs, const List& list) {
  bit_tiling tiling = plan_bits(pairs.a.size(), pairs.b.size());
  const device_scratch<unsigned> words(on, tiling.tiles() * tiling.words_for_tile());
  const device_scratch<cell_summary> cells(on, tiling.cells());
  const device_scratch<size_t> sums(on, 1 + room_for_sums(1 + tiling.cells()));
  size_t* so_far = sums.data();
  size_t* places = so_far + 2;  // after a sum of nothing

  for (extent& rows = tiling.rows; rows.size != 0;) {
    const size_t end = rows.begin + rows.size;
    launch_whole(on, test_tiles<Product>, {divide_up(tiling.tiles(), tiling.warps), tiling.threads},
                 pairs, tiling, words.data(), cells.data());
    const cell_count counts{cells.data(), rows.begin == 0 ? nullptr : so_far};
    running_sums<1>(on, 1 + tiling.cells(), counts, places - 1);

    const tested_band band{words.data(), cells.data(), places, so_far, end == pairs.a.size()};
    const size_t for_warp = lesser(divide_up(tiling.cells(), warps_to_list()), warp_size);
    const size_t blocks = divide_up(tiling.cells(), for_warp * tiling.warps);
    launch_whole(on, list_cells<List>, {blocks, tiling.threads}, tiling, band, for_warp, list);
    rows = {end, lesser(rows.size, pairs.a.size() - end)};
  }
}

template <class Product, class List>
void select_pairs(const gpu& on, const Product& pairs, const List& list) {
  if constexpr (!Product::batched) {
    if (pairs.b.size() >= least_columns_for_bits() &&
        pairs.most_pairs() >= least_pairs_for_bits()) {
      return select_in_tiles(on, pairs, list);
    }
  }
  const auto select = [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
    const device_scratch<size_t> counts(on, blocks == 1 ? 0 : blocks * (1 + dealt_warps));
    const auto kernel = select_dealt<Product, Dealer, List>;
    if (blocks > 1) {
      launch_whole(on, kernel, {blocks, dealt_threads}, pairs, dealer, counts.data(), false, list);
    }
    launch_whole(on, kernel, {blocks, dealt_threads, dealt_warps * sizeof(found_in_pieces)}, pairs,
                 dealer, counts.data(), true, list);
  };
  with_dealer<select_slots>(
      on, pairs, select,
      pairs.most_pairs() >= least_pairs_for_long_pieces() ? select_piece : short_select_piece);
}

}  // namespace lanewise::detail
