// The Cartesian product on the GPU: chooses the kernels and launches them.
#pragma once

#include "lanewise/outer/dealt_reduce.cuh"
#include "lanewise/outer/dealt_select.cuh"
#include "lanewise/outer/dealt_store.cuh"
#include "lanewise/outer/list_cells.cuh"
#include "lanewise/outer/reduce.cuh"
#include "lanewise/outer/store.cuh"

namespace lanewise::detail {

// Smaller segments leave most threads of a block without a row or a run of columns.
inline constexpr size_limit least_pairs_for_tiles{8192, 100};

inline constexpr size_limit most_columns_for_thread{32, 4};
inline constexpr size_limit short_row_blocks{4096, 3};

// Tiles of bits pay where rows fill a step, and there are tiles enough for the device.
inline constexpr size_limit least_columns_for_bits{128, 40};
inline constexpr size_limit least_pairs_for_bits{size_t{1} << 22, 300};
// A band of rows has about this many pairs, which bounds the scratch to 140 MB.
inline constexpr size_limit pairs_in_a_band{size_t{1} << 30, 8192};
// Small products wait for their slowest lane or warp, and so give each less to do.
inline constexpr size_limit least_pairs_for_long_cells{size_t{1} << 26, 50'000};
inline constexpr size_limit least_pairs_for_long_pieces{size_t{1} << 22, 1000};
inline constexpr size_limit warps_to_list{16'384, 8};

template <class Product, class Output, class Offsets>
void store_pairs(const gpu& on, const Product& pairs, const Output& out, const Offsets& offsets) {
  if constexpr (Product::batched) {
    with_dealer<1>(on, pairs, [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
      launch_whole(on, store_dealt<Product, Dealer, Output, Offsets>, {blocks, dealt_threads},
                   pairs, dealer, out, offsets);
    });
  } else if (pairs.most_pairs() != 0) {
    const auto tiling =
        plan_store<pack_shape<Product, Output>>(pairs.a.size(), pairs.b.size(), out);
    launch(on, store_product<Product, Output>, {tiling.blocks, tiling.threads}, pairs, tiling, out);
  }
}

template <class Product, class Reduction>
void reduce_in_tiles(const gpu& on, const Product& pairs, const Reduction& job, size_t results) {
  const fold_tiling tiling = plan_fold<Product, Reduction>(pairs);
  const device_scratch<typename Reduction::state> partials(
      on, tiling.parts == 1 ? 0 : tiling.parts * results);
  launch(on, fold_tiles<Product, Reduction>, {pairs.segments() * tiling.blocks, fold_threads},
         pairs, job, tiling, partials.data());
  if (tiling.parts == 1) return;
  const auto teams = static_cast<unsigned>(
      fold_threads / lesser(std::bit_ceil(divide_up(tiling.parts, 4)), fold_threads));
  launch_whole(on, merge_parts<Product, Reduction>, {divide_up(results, teams), fold_threads},
               pairs, job, partials.data(), tiling.parts, teams);
}

template <class Product, class Reduction>
void reduce_pairs(const gpu& on, const Product& pairs, const Reduction& job) {
  const size_t results = Reduction::whole ? pairs.segments() : pairs.a.size();
  if (results == 0) return;
  if constexpr (Product::even && !Reduction::whole) {
    const size_t columns = pairs.columns.longest();
    if (columns <= most_columns_for_thread() || (Product::batched && columns <= fold_piece &&
                                                 pairs.pairs_in(0) < least_pairs_for_tiles())) {
      const size_t blocks = lesser(divide_up(results, fold_threads), short_row_blocks());
      return launch_whole(on, fold_short_rows<Product, Reduction>, {blocks, fold_threads}, pairs,
                          job);
    }
  }
  if constexpr (Product::even) {
    if (!Product::batched || pairs.pairs_in(0) >= least_pairs_for_tiles()) {
      return reduce_in_tiles(on, pairs, job, results);
    }
  }
  if constexpr (Product::batched) {
    with_dealer<fold_piece>(on, pairs, [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
      const device_scratch<chunk_ends<typename Reduction::state>> ends(on, blocks * dealt_warps);
      launch_whole(on, fold_dealt<Product, Dealer, Reduction>, {blocks, dealt_threads}, pairs,
                   dealer, job, ends.data());
      launch_whole(on, join_chunks<Product, Reduction>, {blocks, dealt_threads}, pairs, job,
                   ends.data());
    });
  }
}

template <class Product, class List>
void select_in_tiles(const gpu& on, const Product& pairs, const List& list) {
  bit_tiling tiling{.steps = pairs.most_pairs() >= least_pairs_for_long_cells() ? warp_size : 8};
  tiling.steps = lesser(divide_up(pairs.b.size(), tiling.step), tiling.steps);
  tiling.across = divide_up(pairs.b.size(), tiling.cell());
  tiling.by_across = divisor(tiling.across);
  const size_t band =
      lesser(round_up(divide_up(pairs_in_a_band(), tiling.across * tiling.cell()), tiling.height),
             pairs.a.size());
  const size_t tiles = divide_up(band, tiling.height) * tiling.across;
  const device_scratch<unsigned> words(on, tiles * tiling.words_for_tile());
  const device_scratch<cell_summary> cells(on, band * tiling.across);
  // The count of the earlier bands, and where each cell's pairs go.
  const device_scratch<size_t> sums(on, 1 + room_for_sums(band * tiling.across + 1));
  for (size_t first = 0; first < pairs.a.size(); first += band) {
    tiling.rows = {first, lesser(band, pairs.a.size() - first)};
    const size_t count = tiling.rows.size * tiling.across;
    const auto for_warp =
        static_cast<unsigned>(lesser(divide_up(count, warps_to_list()), warp_size));
    launch_whole(
        on, test_tiles<Product>,
        {divide_up(divide_up(tiling.rows.size, tiling.height) * tiling.across, tiling.warps),
         tiling.threads},
        pairs, tiling, words.data(), cells.data());
    running_sums<1>(on, count + 1, cell_count{cells.data(), first == 0 ? nullptr : sums.data()},
                    sums.data() + 1);
    launch_whole(on, list_cells<List>,
                 {divide_up(count, size_t{for_warp} * tiling.warps), tiling.threads}, tiling,
                 tested_band{words.data(), cells.data(), sums.data() + 2, sums.data(),
                             first + band >= pairs.a.size()},
                 for_warp, list);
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
    if (blocks > 1)
      launch_whole(on, kernel, {blocks, dealt_threads}, pairs, dealer, counts.data(), false, list);
    launch_whole(on, kernel, {blocks, dealt_threads, dealt_warps * sizeof(found_in_pieces)}, pairs,
                 dealer, counts.data(), true, list);
  };
  with_dealer<select_piece>(
      on, pairs, select,
      pairs.most_pairs() >= least_pairs_for_long_pieces() ? select_piece : short_select_piece);
}

}  // namespace lanewise::detail
