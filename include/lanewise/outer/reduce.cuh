// Reduces segments that all have one shape. Threads hold rows in registers, and the block streams
// the columns past them through shared memory.
#pragma once

#include "lanewise/outer/reduce_plan.cuh"

namespace lanewise::detail {

// Sets `staged[j]` to `item(j)` for each j below `count`. Reads go in batches, so that they
// overlap.
template <class Item, size_t Capacity, class Items>
__device__ __forceinline__ void stage_columns(uninitialized<Item, Capacity>& staged, unsigned count,
                                              const Items& item) {
  constexpr unsigned batch = greater(lesser<size_t>(64 / sizeof(Item), 16), 1);
  unsigned j = threadIdx.x;
#pragma unroll 1
  for (; j + fold_threads < count; j += batch * fold_threads) {
    uninitialized<Item, batch> items{};
    const unsigned left = count - j;
#pragma unroll
    for (unsigned k = 0; k < batch; ++k) {
      if (k * fold_threads < left) items.set(k, item(size_t{j} + k * fold_threads));
    }
#pragma unroll
    for (unsigned k = 0; k < batch; ++k) {
      if (k * fold_threads < left) staged.set(j + k * fold_threads, items[k]);
    }
  }
  if (j < count) staged.set(j, item(j));
}

// Takes `Count` columns, of which the first is number `at`, for each of the first `rows` rows held.
template <int Count, class Fold, class F, class Held, class Item, unsigned MostHeld>
__device__ __forceinline__ void take_columns(const Fold& fold, const F& f, const Held& held,
                                             unsigned rows, const Item* columns, unsigned at,
                                             typename Fold::running (&all)[MostHeld]) {
#pragma unroll
  for (unsigned i = 0; i < MostHeld; ++i) {
    if (i != 0 && i >= rows) break;
    fold.template take<Count>(all[i], [&](int k) { return f(held[i], columns[k]); }, at);
  }
}

// Takes a slice of `size` columns into the running values of the rows that a thread holds.
template <class Shape, class Fold, class F, class Held, class Columns, class Staged,
          unsigned MostHeld>
__device__ __forceinline__ void fold_slice(const Fold& fold, const F& f, const fold_tiling& tiling,
                                           const Held& held, const Columns& columns, unsigned size,
                                           Staged& staged,
                                           typename Fold::running (&all)[MostHeld]) {
  const unsigned team_bits = bit_width(tiling.teams) - 1;
  const unsigned lane = threadIdx.x >> team_bits;
  const unsigned lanes = fold_threads >> team_bits;
  constexpr unsigned capacity = Shape::most_runs * run_length;
  // The lanes' runs alternate in shared memory. Where order does not matter they do so in the slice
  // too, which is then read in one sweep.
  const unsigned turn = lanes * run_length;
  const unsigned step = Fold::commutes ? turn : run_length;
  const unsigned end = Fold::commutes ? size : lesser(size, tiling.share);
  const unsigned at_once = Fold::commutes ? capacity : capacity * tiling.teams / fold_threads;
#pragma unroll
  for (auto& one : all) one = fold.start();

#pragma unroll 1
  for (unsigned first = 0; first < end; first += at_once) {
    const unsigned count = lesser(at_once, end - first);
    __syncthreads();
    stage_columns(staged, Fold::commutes ? count : count * lanes, [&](size_t j) {
      if constexpr (!Fold::commutes) {
        const auto run = static_cast<unsigned>(j / run_length);
        const unsigned column = (run & (lanes - 1)) * tiling.share +
                                run * tiling.teams / fold_threads * run_length + j % run_length;
        j = lesser(column, size - first - 1);
      }
      return advanced(columns, first)[j];
    });
    __syncthreads();

    const unsigned start = first + (Fold::commutes ? 0 : lane * tiling.share);
    const unsigned stop = lesser(start + count, size);
    unsigned at = start + (Fold::commutes ? lane * run_length : 0);
    unsigned run = lane;
    const auto take_runs = [&](unsigned rows) {
#pragma unroll 1
      for (; at + run_length <= stop; at += step, run += lanes) {
        take_columns<run_length>(fold, f, held, rows, &staged[size_t{run} * run_length], at, all);
      }
    };
    // A thread that holds all it can has no use for the tests between its rows.
    if (tiling.held == MostHeld) {
      take_runs(MostHeld);
    } else {
      take_runs(lesser(tiling.held, MostHeld - 1));
    }
#pragma unroll 1
    for (unsigned j = run * run_length; at < stop; ++at, ++j) {
      take_columns<1>(fold, f, held, tiling.held, &staged[j], at, all);
    }
  }
}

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
      const size_t first_row = band * tiling.teams * tiling.held;
      const auto items = advanced(pairs.a, rows.begin + first_row);
      const auto height =
          static_cast<unsigned>(lesser(rows.size - first_row, tiling.teams * tiling.held));
      const auto row_of = [&](unsigned i) {
        return in_order ? team * tiling.held + i : i * tiling.teams + team;
      };
      uninitialized<typename Product::row_item, shape::most_held> held;
#pragma unroll
      for (unsigned i = 0; i < shape::most_held; ++i)
        held.set(i, items[lesser(row_of(i), height - 1)]);

      typename fold_type::running all[shape::most_held];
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

// For rows so short that staging them would cost more than it saves. A thread reads its next
// row while it folds one.
template <class Product, class Reduction>
__global__ __launch_bounds__(fold_threads) void fold_short_rows(Product pairs, Reduction job) {
  const size_t first = size_t{blockIdx.x} * fold_threads + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * fold_threads;
  if (first >= pairs.a.size()) return;
  uninitialized<typename Product::row_item, 1> next;
  next.set(0, pairs.a[first]);
#pragma unroll 1
  for (size_t row = first; row < pairs.a.size(); row += stride) {
    const auto item = next[0];
    next.set(0, pairs.a[lesser(row + stride, pairs.a.size() - 1)]);
    prefetch_item(pairs.a, row + 3 * stride);
    const extent columns = pairs.columns[pairs.rows.segment_of(row)];
    const auto size = static_cast<unsigned>(columns.size);
    job.finish(pairs, row, fold_row(job.fold, pairs, item, columns.begin, size, 0), 0, columns);
  }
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
