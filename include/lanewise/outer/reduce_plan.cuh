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

// A tile is `height` rows with a slice of the columns. Each team holds its rows, and its
// lanes share the slice. A block takes some tiles of a segment.
struct fold_tiling {
  unsigned teams;
  unsigned held;
  unsigned height;  // `teams * held`, or 1
  unsigned share;   // the columns of a lane, where those have to follow each other
  size_t slice;
  size_t slices;
  size_t tiles;  // of a segment
  size_t tiles_for_block;
  size_t blocks;  // of a segment
  size_t parts;   // the states that are left for each result; a second launch merges several
};

namespace fold_limits {

inline constexpr size_limit blocks_to_fill_a_device{1024, 7};
// A long job takes more, smaller blocks, so that the device idles less at its end.
inline constexpr size_limit most_blocks_for_long_job{8192, 7};
inline constexpr size_t good_pairs_for_block = size_t{1} << 21;
inline constexpr size_limit least_pairs_for_block{8192, 1024};
inline constexpr size_t pairs_for_a_row = 32;  // what reading it and writing its result cost

inline constexpr size_t most_bytes_of_parts = size_t{1} << 23;

// One block does this much in the time of a second launch.
inline constexpr size_limit most_pairs_unsliced{size_t{1} << 18, 512};
inline constexpr size_limit most_columns_unsliced{20'000, 100};

// With fewer rows in a tile, staging the columns shows. Small products give that up for more
// blocks.
inline constexpr size_limit good_height{64, 32};
inline constexpr size_t pairs_for_each_of_those = size_t{1} << 22;

// Merging the lanes takes a fifth of the time of the first, and more than all that of the second.
inline constexpr size_limit good_share{512, 64};
inline constexpr size_t shortest_share = 16;

}  // namespace fold_limits

// Chooses `teams` and `held` for tiles of about `height` rows.
template <class Shape>
void plan_teams(fold_tiling& plan, size_t height, size_t columns) {
  size_t lanes =
      lesser(fold_threads / std::bit_ceil(divide_up(height, Shape::most_held)),
             greater(columns / fold_limits::good_share(), fold_threads / std::bit_ceil(height)));
  lanes = lesser(lesser(lanes, columns / fold_limits::shortest_share), Shape::most_runs);
  plan.teams = fold_threads / std::bit_floor(greater(lanes, 1));
  plan.held = lesser(divide_up(height, plan.teams), Shape::most_held);
}

// Cuts the columns into about so many `slices`, of whole runs for every lane.
inline void plan_slices(fold_tiling& plan, size_t slices, size_t columns) {
  const size_t lanes = fold_threads / plan.teams;
  plan.slice = lesser(round_up(divide_up(columns, slices), lanes * run_length), longest_strand);
  plan.slices = divide_up(columns, plan.slice);
  plan.share = plan.slice / lanes;
}

template <class Product, class Reduction>
fold_tiling plan_fold(const Product& pairs) {
  using namespace fold_limits;
  using shape = fold_shape<Product, typename Reduction::fold_type>;
  constexpr bool whole = Reduction::whole;
  // To keep the order of all pairs, a tile is either whole rows or part of one.
  constexpr bool in_order = whole && !Reduction::fold_type::commutes;
  const size_t rows = greater(pairs.rows.longest(), 1);
  const size_t columns = greater(pairs.columns.longest(), 1);
  const size_t work = rows * (columns + pairs_for_a_row);
  const bool short_rows = columns <= most_columns_unsliced();
  const size_t filling =
      lesser(greater(work * pairs.segments() / good_pairs_for_block, blocks_to_fill_a_device()),
             most_blocks_for_long_job());
  const size_t blocks =
      whole && short_rows && work <= most_pairs_unsliced() / 2
          ? 1
          : lesser(divide_up(filling, pairs.segments()), divide_up(work, least_pairs_for_block()));

  size_t height = good_height();
  if (!whole && short_rows)
    height = lesser(height, work * pairs.segments() / pairs_for_each_of_those + 1);
  if (in_order) height = 1;
  if (!in_order || columns <= longest_strand) height = lesser(greater(rows / blocks, height), rows);

  fold_tiling plan{};
  plan_teams<shape>(plan, height, columns);
  if (!in_order || height > 1 || short_rows) height = size_t{plan.teams} * plan.held;
  plan.height = height;
  const size_t bands = divide_up(rows, height);
  const bool unsliced =
      in_order ? height > 1 : !whole && short_rows && height * columns <= most_pairs_unsliced();
  const size_t slice_bytes = whole ? 1 : pairs.a.size() * sizeof(typename Reduction::state);
  const size_t slices = lesser(blocks / bands, most_bytes_of_parts / slice_bytes);
  plan_slices(plan, unsliced ? 1 : greater(slices, 1), columns);

  plan.tiles = bands * plan.slices;
  plan.tiles_for_block = whole ? divide_up(plan.tiles, blocks == 1 ? 1 : 2 * blocks) : 1;
  plan.blocks = divide_up(plan.tiles, plan.tiles_for_block);
  plan.parts = whole ? plan.blocks : plan.slices;
  return plan;
}

}  // namespace lanewise::detail
