// Reduces segments that all have one shape. Threads hold rows in registers, and the block streams
// the columns past them through shared memory.
#pragma once

#include "lanewise/outer/fold_slice.cuh"

namespace lanewise::detail {

// With `partials`, part p of result i goes to `partials[p * results + i]`.
template <class Product, class Reduction, class State = typename Reduction::state>
__global__ __launch_bounds__(fold_threads) void fold_tiles(Product pairs, Reduction job,
                                                           fold_tiling tiling, State* partials) {
  using fold_type = typename Reduction::fold_type;
  using shape = fold_shape<Product, fold_type>;
  constexpr bool whole = Reduction::whole;
  constexpr bool in_order = whole && !fold_type::commutes;
  __shared__ __align__(16) union {
    uninitialized<typename Product::column_item, shape::most_runs * run_length> staged;
    state_exchange<State> exchange;
  } shared;
  const unsigned team = threadIdx.x & (tiling.teams - 1);

#pragma unroll 1
  for (size_t block = blockIdx.x; block < pairs.segments() * tiling.blocks; block += gridDim.x) {
    const size_t segment = Product::batched ? block / tiling.blocks : 0;
    const size_t part = block - segment * tiling.blocks;
    const extent rows = pairs.rows[segment];
    const extent columns = pairs.columns[segment];
    State of_block = job.fold.identity();

    const size_t end = lesser((part + 1) * tiling.tiles_for_block, tiling.tiles);
#pragma unroll 1
    for (size_t tile = part * tiling.tiles_for_block; tile < end && rows.size != 0; ++tile) {
      const size_t band = tiling.slices == 1 ? tile : tile / tiling.slices;
      const size_t slice = tile - band * tiling.slices;
      const size_t first_column = slice * tiling.slice;
      const auto size = static_cast<unsigned>(lesser(columns.size - first_column, tiling.slice));
      const auto others = advanced(pairs.b, columns.begin + first_column);

      // Past the end a thread holds the last row again, so the functor sees only real items.
      const size_t first_row = band * tiling.height;
      const auto items = advanced(pairs.a, rows.begin + first_row);
      const auto height = static_cast<unsigned>(lesser(rows.size - first_row, tiling.height));
      const auto row_of = [&](unsigned i) {
        return in_order ? team * tiling.held + i : i * tiling.teams + team;
      };
      uninitialized<typename Product::row_item, shape::most_held> held;
#pragma unroll
      for (unsigned i = 0; i < shape::most_held; ++i)
        held.set(i, items[lesser(row_of(i), height - 1)]);

      auto [all] = start_each(job.fold, std::make_index_sequence<shape::most_held>{});
      fold_slice<shape>(job.fold, pairs.f, tiling, held, others, size, shared.staged, all);

#pragma unroll
      for (unsigned i = 0; i < shape::most_held; ++i) {
        if (i >= tiling.held) break;
        const size_t row = first_row + row_of(i);
        State state =
            job.fold.close(all[i], job.position(row, first_column, columns.size), run_length);
        if (!whole || in_order) state = merge_lanes(job.fold, state, tiling.teams, shared.exchange);
        if (row_of(i) >= height) continue;
        if constexpr (whole) {
          of_block = job.fold.merge(of_block, state);
        } else if (threadIdx.x < tiling.teams) {
          if (partials == nullptr) {
            job.finish(pairs, rows.begin + row, state, rows.begin, columns);
          } else {
            assign(partials[slice * pairs.a.size() + rows.begin + row], state);
          }
        }
      }
      if (in_order || (whole && tile + 1 == end))
        of_block = merge_lanes(job.fold, of_block, 1, shared.exchange);
    }

    if (whole && threadIdx.x == 0) {
      if (partials == nullptr) {
        job.finish(pairs, segment, of_block, rows.begin, columns);
      } else {
        assign(partials[part * pairs.segments() + segment], of_block);
      }
    }
  }
}

// Rows of unlike segments have no columns in common.
template <class Product, class Reduction>
inline constexpr unsigned short_rows_for_thread =
    Product::batched ? 1 : lesser(fold_shape<Product, typename Reduction::fold_type>::most_held, 4);

// For rows so short that staging their columns would cost more than it saves.
template <class Product, class Reduction>
__global__ __launch_bounds__(fold_threads) void fold_short_rows(Product pairs, Reduction job) {
  constexpr unsigned rows = short_rows_for_thread<Product, Reduction>;
  constexpr size_t tile = rows * fold_threads;
#pragma unroll 1
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < pairs.a.size();
       first += gridDim.x * tile) {
    const auto left = static_cast<unsigned>(lesser(pairs.a.size() - first, tile));
    const auto items = advanced(pairs.a, first);
    uninitialized<typename Product::row_item, rows> held;
    auto [all] = start_each(job.fold, std::make_index_sequence<rows>{});
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      held.set(i, items[i * fold_threads < left ? i * fold_threads : 0]);
    }

    const extent columns = pairs.columns[pairs.rows.segment_of(first)];
    const auto size = static_cast<unsigned>(columns.size);
    const auto others = advanced(pairs.b, columns.begin);
#pragma unroll 2
    for (unsigned j = 0; j < size; ++j)
      take_columns<1>(job.fold, pairs.f, held, rows, advanced(others, j), j, all);
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      if (i * fold_threads >= left) break;
      job.finish(pairs, first + i * fold_threads, job.fold.close(all[i], 0, 1), 0, columns);
    }
  }
}

// One block, whose threads each take some neighbouring pairs.
template <class Product, class Reduction, class State = typename Reduction::state>
__global__ __launch_bounds__(fold_threads) void fold_few_pairs(numbered_pairs<Product> terms,
                                                               unsigned count, Reduction job) {
  __shared__ state_exchange<State> exchange;
  const unsigned share = (count + fold_threads - 1) / fold_threads;
  const unsigned end = lesser((threadIdx.x + 1) * share, count);
  auto all = job.fold.start();
#pragma unroll 4
  for (unsigned k = threadIdx.x * share; k < end; ++k) {
    job.fold.template take<1>(all, [&](int /*only*/) { return terms[k]; }, k);
  }
  const State state = merge_lanes(job.fold, job.fold.close(all, 0, 1), 1, exchange);
  if (threadIdx.x == 0) job.finish(terms.pairs, 0, state, 0, terms.pairs.columns[0]);
}

// A team for each result.
template <class Product, class Reduction, class State = typename Reduction::state>
__global__ __launch_bounds__(fold_threads) void merge_parts(Product pairs, Reduction job,
                                                            const State* partials, size_t parts,
                                                            unsigned teams) {
  __shared__ state_exchange<State> exchange;
  const size_t results = Reduction::whole ? pairs.segments() : pairs.a.size();
  const size_t i = size_t{blockIdx.x} * teams + threadIdx.x % teams;
  const auto part = [&](size_t p) { return partials[p * results + i]; };
  State state = merge_share(job.fold, part, i < results ? parts : 0, threadIdx.x / teams,
                            fold_threads / teams);
  state = merge_lanes(job.fold, state, teams, exchange);
  if (threadIdx.x >= teams || i >= results) return;
  const size_t segment = Reduction::whole ? i : Product::batched ? i / pairs.rows.longest() : 0;
  job.finish(pairs, i, state, pairs.rows[segment].begin, pairs.columns[segment]);
}

}  // namespace lanewise::detail
