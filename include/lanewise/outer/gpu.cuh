// The Cartesian product on the GPU: chooses the kernels that store or reduce it, and launches them.
#pragma once

#include "lanewise/outer/dealers.cuh"
#include "lanewise/outer/dealt_reduce.cuh"
#include "lanewise/outer/dealt_store.cuh"
#include "lanewise/outer/reduce.cuh"
#include "lanewise/outer/select.cuh"
#include "lanewise/outer/store.cuh"

namespace lanewise::detail {

// Smaller segments leave most threads of a block without a row or a run of columns.
inline constexpr size_limit least_pairs_for_tiles{8192, 100};

// A small product is done before a larger kernel has fetched its code and its plan.
inline constexpr size_limit most_pairs_stored_singly{size_t{1} << 20, 0};
inline constexpr size_limit most_pairs_folded_singly{4096, 16};

// Up to this, a thread folds whole rows.
inline constexpr size_limit most_columns_for_thread{32, 4};

template <class Product, class Output, class Offsets>
void store_pairs(const gpu& on, const Product& pairs, const Output& out, const Offsets& offsets) {
  if constexpr (Product::batched && std::is_same_v<Output, discard_output>) {
    const device_scratch<size_t> starts(on, room_for_sums(pairs.segments()));
    sum_slots<1, store_slots>(on, pairs, starts.data());
    for_each(on, pairs.segments() + 1,
             store_offset<Offsets>{starts.data(), pairs.segments(), offsets});
  } else if constexpr (Product::batched) {
    with_dealer<store_slots>(on, pairs, [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
      launch_whole(on, store_dealt<Product, Dealer, Output, Offsets>, {blocks, dealt_threads},
                   pairs, dealer, out, offsets);
    });
  } else if (pairs.most_pairs() <= most_pairs_stored_singly()) {
    for_each(on, pairs.most_pairs(), store_pair<Product, Output>{{pairs}, out});
  } else {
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
  if constexpr (!Product::batched && Reduction::whole) {
    if (pairs.most_pairs() <= most_pairs_folded_singly()) {
      return launch(on, fold_few_pairs<Product, Reduction>, {1, fold_threads}, {pairs},
                    pairs.most_pairs(), job);
    }
  }
  if constexpr (Product::even && !Reduction::whole) {
    const size_t columns = pairs.columns.longest();
    if (columns <= most_columns_for_thread() || (Product::batched && columns <= fold_piece &&
                                                 pairs.pairs_in(0) < least_pairs_for_tiles())) {
      const size_t tiles =
          divide_up(results, fold_threads * short_rows_for_thread<Product, Reduction>);
      return launch(on, fold_short_rows<Product, Reduction>, {tiles, fold_threads}, pairs, job);
    }
  }
  if constexpr (Product::even) {
    if (!Product::batched || pairs.pairs_in(0) >= least_pairs_for_tiles()) {
      return reduce_in_tiles(on, pairs, job, results);
    }
  }
  if constexpr (Product::batched) {
    with_dealer<fold_slots<Reduction::whole>>(
        on, pairs, [&]<class Dealer>(const Dealer& dealer, size_t blocks) {
          const device_scratch<chunk_ends<typename Reduction::state>> ends(on,
                                                                           blocks * dealt_warps);
          launch_whole(on, fold_dealt<Product, Dealer, Reduction>, {blocks, dealt_threads}, pairs,
                       dealer, job, ends.data());
          launch_whole(on, join_chunks<Product, Reduction>, {blocks, dealt_threads}, pairs, job,
                       ends.data());
        });
  }
}

}  // namespace lanewise::detail
