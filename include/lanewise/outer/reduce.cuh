// Reduces segments that all have one shape. Threads hold rows in registers, and the block streams
// the columns past them through shared memory.
#pragma once

#include "lanewise/outer/reduce_plan.cuh"

namespace lanewise::detail {

// Takes a slice of `size` columns into the running values of the rows that a thread holds.
template <class Fold, class F, class Held, class Columns, class Staged, unsigned MostHeld>
__device__ __forceinline__ void fold_slice(const Fold& fold, const F& f, const fold_tiling& tiling,
                                           const Held& held, const Columns& columns, unsigned size,
                                           Staged& staged,
                                           typename Fold::running (&all)[MostHeld]) {
  const unsigned team_bits = bit_width(tiling.teams) - 1;
  const unsigned lane = threadIdx.x >> team_bits;
  const unsigned span = tiling.runs * run_length;
  const unsigned together = (fold_threads >> team_bits) * span;
  // Where order does not matter, the lanes' spans lie side by side, and so read whole cache lines.
  const unsigned lane_stride = Fold::commutes ? span : tiling.share;
  const unsigned end = Fold::commutes ? size : lesser(size, tiling.share);
#pragma unroll
  for (auto& one : all) one = fold.start(lane * lane_stride);

#pragma unroll 1
  for (unsigned first = 0; first < end; first += Fold::commutes ? together : span) {
    __syncthreads();
    const unsigned count = lesser(together, size - first);
#pragma unroll 8
    for (unsigned j = threadIdx.x; j < count; j += fold_threads) {
      if constexpr (Fold::commutes) {
        staged.set(j, advanced(columns, first)[j]);
      } else {
        const auto owner = static_cast<unsigned>(j / run_length / tiling.by_runs);
        staged.set(j, columns[lesser(first + j + owner * (lane_stride - span), size - 1)]);
      }
    }
    __syncthreads();

    const auto take = [&](auto count, unsigned j, unsigned at) {
#pragma unroll
      for (unsigned i = 0; i < MostHeld; ++i) {
        if (i != 0 && i >= tiling.held) break;
        const auto term = [&](int k) { return f(held[i], (&staged[j])[k]); };
        fold.template take<count>(all[i], term, at);
      }
    };
    unsigned at = first + lane * lane_stride;
    unsigned run = lane * tiling.runs;
    const unsigned stop = lesser(at + span, size);
#pragma unroll 1
    for (; at + run_length <= stop; at += run_length, ++run) {
      take(std::integral_constant<int, run_length>{}, run * run_length, at);
    }
#pragma unroll 1
    for (unsigned j = run * run_length; at < stop; ++at, ++j)
      take(std::integral_constant<int, 1>{}, j, at);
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
      fold_slice(job.fold, pairs.f, tiling, held, others, size, shared.staged, all);

#pragma unroll
      for (unsigned i = 0; i < shape::most_held; ++i) {
        if (i >= tiling.held) break;
        const size_t row = first_row + row_of(i);
        const auto term = [&](unsigned j) { return pairs.f(held[i], others[j]); };
        State state = job.fold.close(
            all[i], strand_of(term, size, job.position(row, first_column, columns.size)));
        if (!whole || in_order) state = merge_lanes(job.fold, state, tiling.teams, shared.exchange);
        if (row_of(i) >= height) continue;
        if constexpr (whole) {
          of_block = job.fold.merge(of_block, state);
        } else if (threadIdx.x < tiling.teams) {
          if (partials == nullptr) {
            job.finish(rows.begin + row, state, columns.begin);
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
        job.finish(segment, of_block, 0);
      } else {
        assign(partials[part * pairs.segments() + segment], of_block);
      }
    }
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
  const size_t segment = Product::batched && !Reduction::whole ? i / pairs.rows.longest() : 0;
  job.finish(i, state, pairs.columns[segment].begin);
}

}  // namespace lanewise::detail
