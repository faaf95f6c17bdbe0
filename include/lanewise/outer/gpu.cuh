// The Cartesian product on the GPU: chooses the kernels and launches them.
#pragma once

#include "lanewise/outer/dealt_pairs.cuh"
#include "lanewise/outer/dealt_reduce.cuh"
#include "lanewise/outer/marked_select.cuh"
#include "lanewise/outer/reduce.cuh"
#include "lanewise/outer/store.cuh"

namespace lanewise::detail {

// Smaller segments leave most threads of a block without a row or a run of columns.
inline constexpr size_limit least_pairs_for_tiles{8192, 100};

// Marks pay where rows fill a few steps, and there are tiles enough for the device.
inline constexpr size_limit least_columns_for_marks{128, 40};
inline constexpr size_limit least_pairs_for_marks{size_t{1} << 24, 300};
// A band of rows has about this many cells, of 26 bytes each.
inline constexpr size_limit cells_at_once{size_t{1} << 20, 20};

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
    launch(on, store_product<Product, Output>, {tiling.tiles, tiling.threads}, pairs, tiling, out);
  }
}

template <class Product, class Reduction>
void reduce_in_tiles(const gpu& on, const Product& pairs, const Reduction& job, size_t results) {
  using fold = typename Reduction::fold_type;
  const auto tiling =
      fold_tiling::plan<fold_shape<Product, fold>, Reduction::whole, fold::commutes>(
          pairs.segments(), pairs.rows.longest(), pairs.columns.longest());
  const device_scratch<typename fold::state> partials(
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
      launch_whole(on, join_chunks<Reduction>, {blocks, dealt_threads}, job, ends.data());
    });
  }
}

template <class Product, class List>
void select_by_marks(const gpu& on, const Product& pairs, const List& list) {
  const size_t across = divide_up(pairs.b.size(), mark_tiling::cell);
  const size_t band =
      lesser(round_up(divide_up(cells_at_once(), across), mark_tiling::height), pairs.a.size());
  const device_scratch<unsigned> marks(on,
                                       divide_up(band, mark_tiling::height) * across * warp_size);
  const device_scratch<std::uint16_t> counts(on, band * across);
  const device_scratch<size_t> sums(on, band * across + 3);
  size_t* so_far = sums.data() + band * across + 2;
  for (size_t first = 0; first < pairs.a.size(); first += band) {
    const mark_tiling tiling{
        {first, lesser(band, pairs.a.size() - first)}, across, divisor(across)};
    const size_t blocks = divide_up(tiling.rows.size, tiling.height * tiling.warps) * across;
    const size_t cells = tiling.rows.size * across;
    launch_whole(on, mark_tiles<Product>, {blocks, tiling.threads}, pairs, tiling, marks.data(),
                 counts.data());
    running_sums<1>(on, cells + 1, cell_count{counts.data(), first == 0 ? nullptr : so_far},
                    sums.data());
    launch_whole(on, list_marked<Product, List>, {divide_up(cells, tiling.warps), tiling.threads},
                 pairs, tiling, marks.data(), sums.data() + 1, so_far, list);
  }
}

template <class Product, class List>
void select_pairs(const gpu& on, const Product& pairs, const List& list) {
  if constexpr (!Product::batched) {
    if (pairs.b.size() >= least_columns_for_marks() &&
        pairs.most_pairs() >= least_pairs_for_marks()) {
      return select_by_marks(on, pairs, list);
    }
  }
  with_dealer<1>(on, pairs, [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
    const device_scratch<size_t> counts(on, blocks == 1 ? 0 : blocks * (1 + dealt_warps));
    if (blocks > 1)
      launch_whole(on, count_dealt<Product, Dealer>, {blocks, dealt_threads}, pairs, dealer,
                   counts.data());
    launch_whole(on, list_dealt<Product, Dealer, List>, {blocks, dealt_threads}, pairs, dealer,
                 counts.data(), list);
  });
}

}  // namespace lanewise::detail
