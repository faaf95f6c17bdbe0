// How the GPU tiles the reduction of segments that all have one shape. It uses fixed numbers, not
// the device's, so that a float sum adds in the same order on every card.
#pragma once

#include <bit>

#include "lanewise/outer/merge_lanes.cuh"

namespace lanewise::detail {

template <class Product, class Fold>
struct fold_shape {
  // The rows that a thread holds in registers. One read of a column then feeds as many pairs.
  static constexpr unsigned most_held =
      greater(lesser<size_t>(
                  160 / (sizeof(typename Product::row_item) + sizeof(typename Fold::running)), 8),
              1);
  // The runs of columns that a block holds in shared memory.
  static constexpr unsigned most_runs = std::bit_floor(
      greater(lesser<size_t>(32768 / sizeof(typename Product::column_item), 4096) / run_length, 1));
};

// A tile is `teams * held` rows with a slice of the columns. Each team holds its rows, and its
// lanes share the slice, of which each takes `runs` runs at a time. A block takes some tiles of a
// segment.
struct fold_tiling {
  static constexpr size_limit blocks_to_fill_a_device{2048, 7};
  static constexpr size_limit least_pairs_for_block{16384, 512};
  static constexpr size_limit most_pairs_unsliced{size_t{1} << 17, 512};  // saves the second launch
  static constexpr size_t fewest_rows = 32;     // below it, staging the columns shows
  static constexpr size_t shortest_share = 32;  // below it, merging the lanes shows

  unsigned teams;
  unsigned held;
  unsigned runs;
  divisor by_runs;
  unsigned share;  // the columns of a lane, where those have to follow each other
  size_t slice;
  size_t slices;
  size_t tiles;  // of a segment
  size_t tiles_for_block;
  size_t blocks;  // of a segment
  size_t parts;   // the states that are left for each result, if more than one

  template <class Shape, bool Whole, bool Commutes>
  static fold_tiling plan(size_t segments, size_t rows, size_t columns) {
    const size_t pairs = rows * greater(columns, 1);
    const bool is_small =
        pairs <= most_pairs_unsliced() && rows + columns <= most_pairs_unsliced() / 16;
    const size_t wanted = Whole && is_small
                              ? 1
                              : lesser(divide_up(blocks_to_fill_a_device(), segments),
                                       greater(divide_up(pairs, least_pairs_for_block()), 1));
    fold_tiling plan{};
    // To keep the order of all pairs, only a single row may be sliced.
    constexpr bool slices_one_row = Whole && !Commutes;
    const size_t height =
        slices_one_row && columns > longest_strand
            ? 1
            : lesser(greater(rows / wanted, slices_one_row ? 1 : fewest_rows), greater(rows, 1));
    const size_t most_lanes =
        lesser(std::bit_floor(greater(columns / shortest_share, 1)), Shape::most_runs);
    plan.teams = lesser(greater(std::bit_ceil(divide_up(height, Shape::most_held)),
                                divide_up(fold_threads, most_lanes)),
                        fold_threads);
    plan.held = lesser(divide_up(height, plan.teams), Shape::most_held);
    const size_t lanes = fold_threads / plan.teams;
    const size_t tile_rows = size_t{plan.teams} * plan.held;
    const size_t bands = greater(divide_up(rows, tile_rows), 1);

    const bool stays_whole =
        slices_one_row ? tile_rows > 1
                       : !Whole && columns <= most_pairs_unsliced() / greater(tile_rows, 16);
    const size_t slices = stays_whole ? 1 : greater(wanted / bands, 1);
    plan.slice = lesser(round_up(divide_up(greater(columns, 1), slices), lanes * shortest_share),
                        longest_strand);
    plan.slices = greater(divide_up(columns, plan.slice), 1);
    const size_t runs = plan.slice / lanes / run_length;
    plan.runs = divide_up(runs, divide_up(runs, Shape::most_runs / lanes));
    plan.by_runs = divisor(plan.runs);
    plan.share = round_up(runs, plan.runs) * run_length;

    plan.tiles = bands * plan.slices;
    plan.tiles_for_block = Whole ? divide_up(plan.tiles, wanted == 1 ? 1 : 2 * wanted) : 1;
    plan.blocks = divide_up(plan.tiles, plan.tiles_for_block);
    plan.parts = Whole ? plan.blocks : plan.slices;
    return plan;
  }
};

}  // namespace lanewise::detail
