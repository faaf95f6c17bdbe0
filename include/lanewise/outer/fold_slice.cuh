// The inner loops of the GPU's reductions, which take columns for rows that are held in registers.
#pragma once

#include "lanewise/outer/reduce_plan.cuh"

namespace lanewise::detail {

template <class Running, size_t Count>
struct running_values {
  Running values[Count];
};

// An array of running values, whose type need have no default constructor.
template <class Fold, size_t... Rows>
__device__ __forceinline__ auto start_each(const Fold& fold,
                                           std::index_sequence<Rows...> /*rows*/) {
  return running_values<typename Fold::running, sizeof...(Rows)>{
      {(static_cast<void>(Rows), fold.start())...}};
}

// Takes `Count` columns, of which the first is number `at`, for each of the first `rows` rows held.
template <int Count, class Fold, class F, class Held, class Columns, unsigned MostHeld>
__device__ __forceinline__ void take_columns(const Fold& fold, const F& f, const Held& held,
                                             unsigned rows, const Columns& columns, unsigned at,
                                             typename Fold::running (&all)[MostHeld]) {
#pragma unroll
  for (unsigned i = 0; i < MostHeld; ++i) {
    if (i != 0 && i >= rows) break;
    fold.template take<Count>(all[i], [&](int k) { return f(held[i], columns[k]); }, at);
  }
}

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

}  // namespace lanewise::detail
