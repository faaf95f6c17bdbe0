// Sums the product without storing it. Threads hold items of one side in registers, and the block
// streams a slice of the other side past them from shared memory.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

struct reduce_tiling {
  static constexpr unsigned threads = 256;
  static constexpr int held_per_thread = 8;  // one shared read then feeds eight pairs
  static constexpr unsigned held_per_tile = threads * held_per_thread;

  template <class Item>
  static constexpr unsigned longest_slice = greater(lesser<size_t>(16384 / sizeof(Item), 512), 1);

  unsigned slice;
  size_t slices;
  size_t tiles;
};

// Adds to `sums[i]` the pairs of `held[i]` with `Count` items of the slice.
template <class Summation, int Count, class Held, class Item, class F, int Sums>
__device__ __forceinline__ void add_runs(Held& held, const Item* slice, const F& f,
                                         typename Summation::total (&sums)[Sums]) {
#pragma unroll
  for (int i = 0; i < Sums; ++i) {
    typename Summation::run run = Summation::term(f(held[i], slice[0]));
#pragma unroll
    for (int j = 1; j < Count; ++j) run += Summation::term(f(held[i], slice[j]));
    sums[i] += run;
  }
}

// Each block leaves its sum in `partials`. A grid of one block writes the total itself.
template <class Summation, class Held, class Streamed, class F, class Output>
__global__ __launch_bounds__(reduce_tiling::threads) void sum_tiles(
    Held held_side, Streamed streamed_side, F f, reduce_tiling tiling,
    typename Summation::total* partials, Output out) {
  using total = typename Summation::total;
  using streamed_item = typename Streamed::value_type;
  constexpr int per_thread = reduce_tiling::held_per_thread;
  constexpr int run = Summation::run_length;
  __shared__ __align__(16) uninitialized<streamed_item, reduce_tiling::longest_slice<streamed_item>>
      slice;

  total sum = 0;
  for (size_t tile = blockIdx.x; tile < tiling.tiles; tile += gridDim.x) {
    const size_t first_streamed = tile % tiling.slices * tiling.slice;
    const auto count =
        static_cast<unsigned>(lesser(streamed_side.size() - first_streamed, tiling.slice));
    for (unsigned j = threadIdx.x; j < count; j += tiling.threads) {
      slice.set(j, streamed_side[first_streamed + j]);
    }

    // Past the end a thread holds the last item again, so the functor sees only real items.
    const size_t first_held = tile / tiling.slices * tiling.held_per_tile + threadIdx.x;
    uninitialized<typename Held::value_type, per_thread> held;
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      held.set(i, held_side[lesser(first_held + i * tiling.threads, held_side.size() - 1)]);
    }
    __syncthreads();

    total sums[per_thread] = {};
    unsigned j = 0;
#pragma unroll 2
    for (; j + run <= count; j += run) add_runs<Summation, run>(held, &slice[j], f, sums);
#pragma unroll 1
    for (; j < count; ++j) add_runs<Summation, 1>(held, &slice[j], f, sums);
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (first_held + i * tiling.threads < held_side.size()) sum += sums[i];
    }
    __syncthreads();
  }

  sum = block_sum<reduce_tiling::threads>(sum);
  if (threadIdx.x != 0) return;
  if (gridDim.x == 1) {
    Summation::finish(out, sum);
  } else {
    partials[blockIdx.x] = sum;
  }
}

// One block, adding in a fixed order, so that float sums repeat.
template <class Summation, class Output>
__global__ __launch_bounds__(reduce_tiling::threads) void sum_partials(
    const typename Summation::total* partials, size_t count, Output out) {
  typename Summation::total sum = 0;
#pragma unroll 8
  for (size_t i = threadIdx.x; i < count; i += reduce_tiling::threads) sum += partials[i];
  sum = block_sum<reduce_tiling::threads>(sum);
  if (threadIdx.x == 0) Summation::finish(out, sum);
}

}  // namespace lanewise::detail
