// The two kernels of bulk search. Both run the descent that the view runs.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/search/routing.hpp"
#include "lanewise/search/staging.cuh"

namespace lanewise::detail {

// A warp's tile is `Batch` queries for each lane, dealt out in turn.
template <unsigned Threads, int Batch>
struct query_tiles {
  static constexpr unsigned threads = Threads;
  static constexpr int batch = Batch;
  static constexpr unsigned per_warp = warp_size * Batch;
  static constexpr unsigned per_block = Threads * Batch;

  __device__ static size_t first() {
    return size_t{blockIdx.x} * per_block + warp_index() * per_warp + lane_index();
  }

  __device__ static size_t step() { return size_t{gridDim.x} * per_block; }

  __device__ static unsigned remaining(size_t first, size_t count) {
    return static_cast<unsigned>(lesser(count - lesser(first, count), per_warp));
  }
};

template <class Tables>
inline constexpr bool is_index = false;
template <class Word>
inline constexpr bool is_index<index_storage<Word>> = true;

// Plain tables are searched four at a time in lockstep; an index's forms cannot be.
template <class Tables>
using routed_tiles = query_tiles<256, is_index<Tables> ? 1 : 4>;

// Searches any tables where they lie.
template <class Tables, class Queries, class Job>
__global__ __launch_bounds__(routed_tiles<Tables>::threads) void search_in_place(Tables tables,
                                                                                 Queries queries,
                                                                                 Job job) {
  using tiles = routed_tiles<Tables>;
  #pragma unroll 1
  for (size_t first = tiles::first(); first < queries.size(); first += tiles::step()) {
    // The whole warp makes one guess, so that its reads are broadcasts.
    const size_t guess = queries.router.guess_for(first - lane_index());
    answer_routed<warp_size, tiles::batch>(tables, queries, job, first,
                                           tiles::remaining(first, queries.size()), guess);
  }
}


#ifndef LW_THREADS
#define LW_THREADS 1024
#endif
// One block fills a multiprocessor, as its table may take all the shared memory there is.
template <class Job>
using staged_tiles = query_tiles<LW_THREADS, Job::batch>;

// Searches one table, with as much of its index in shared memory as `Depth` says.
template <staging Depth, class Tables, class Queries, class Job>
__global__ __launch_bounds__(staged_tiles<Job>::threads) void search_staged(Tables tables, size_t shared_bytes, Queries queries, Job job) {
  using tiles = staged_tiles<Job>;
  extern __shared__ uint4 staging_memory[];

  // Each batch is loaded while the one before it is searched, and the first while the table is.
  typename Queries::query_type next[tiles::batch];
  size_t first = tiles::first();
  unsigned remaining = tiles::remaining(first, queries.size());
  queries.template load<warp_size>(first, remaining, next);
  const auto table = stager(staging_memory, shared_bytes).stage<Depth>(tables[0]);
  __syncthreads();

  while (remaining != 0) {
    typename Queries::query_type batch[tiles::batch];
#pragma unroll
    for (int j = 0; j < tiles::batch; ++j) batch[j] = next[j];
    const unsigned next_remaining = tiles::remaining(first + tiles::step(), queries.size());
    queries.template load<warp_size>(first + tiles::step(), next_remaining, next);
    answer_batch<warp_size>(job, always{table}, batch, first, remaining);
    first += tiles::step();
    remaining = next_remaining;
  }
}

}  // namespace lanewise::detail
