// The two kernels of bulk search. Both run the descent that the view runs.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/gpu/dynamic_shared.cuh"
#include "lanewise/search/routing.hpp"
#include "lanewise/search/staging.cuh"

namespace lanewise::detail {

// A warp's tile is `Batch` queries for each lane, dealt out in turn. A block has up to `Threads`
// threads.
template <unsigned Threads, int Batch>
struct query_tiles {
  static constexpr unsigned threads = Threads;
  static constexpr int batch = Batch;
  static constexpr unsigned per_warp = warp_size * Batch;
  static constexpr unsigned per_block = Threads * Batch;

  __device__ static size_t first() {
    return size_t{blockIdx.x} * (blockDim.x * Batch) + warp_index() * per_warp + lane_index();
  }

  __device__ static size_t step() { return size_t{gridDim.x} * (blockDim.x * Batch); }

  // Above 0 while `first` is a query.
  __device__ static int remaining(size_t first, size_t count) {
    return static_cast<int>(lesser(static_cast<std::int64_t>(count - first), per_warp));
  }
};

// Neighbouring queries of plain tables share their routing and their cache lines, and go four at a
// time. Any others go singly: more searches in flight would only push each other out of L1.
template <class Tables, class Queries>
using routed_tiles = query_tiles<256, requires(Tables tables, Queries queries) {
  tables.keys, queries.router.layout;
} ? 4 : 1>;

// Searches any tables where they lie.
template <class Tables, class Queries, class Job>
__global__ __launch_bounds__((routed_tiles<Tables, Queries>::threads)) void search_in_place(
    Tables tables, Queries queries, Job job) {
  using tiles = routed_tiles<Tables, Queries>;
#pragma unroll 1
  for (size_t first = tiles::first(); first < queries.size(); first += tiles::step()) {
    // The whole warp makes one guess, so that its reads are broadcasts.
    const size_t guess = queries.router.guess_for(first - lane_index());
    answer_routed<warp_size, tiles::batch>(tables, queries, job, first,
                                           tiles::remaining(first, queries.size()), guess);
  }
}

// One block fills a multiprocessor, as its table may take all the shared memory there is.
template <class Job>
using staged_tiles = query_tiles<Job::staged_threads, Job::batch>;

// A thread's batches in a staged table. Each is loaded while the one before it is searched, and the
// first while the table is. They are of whole tiles, which spares each query two tests.
template <class Queries, class Job>
class staged_batches {
  using tiles = staged_tiles<Job>;
  using query = typename Queries::query_type;
  static constexpr int whole = tiles::per_warp;

 public:
  __device__ explicit staged_batches(const Queries& queries)
      : queries_(queries), whole_end_(queries.size() / whole * whole) {
    load(tiles::first());
  }

  template <class Table>
  __device__ __forceinline__ void answer(const Job& job, const Table& table) {
    __syncthreads();
    if (const size_t i = whole_end_ + threadIdx.x;
        blockIdx.x == gridDim.x - 1 && i < queries_.size()) {
      query last[1];
      queries_.template load<1>(i, 1, last);
      answer_batch<1>(job, always{table}, last, i, 1);
    }
#pragma unroll 1
    for (size_t first = tiles::first(); first < whole_end_; first += tiles::step()) {
      query batch[tiles::batch];
#pragma unroll
      for (int j = 0; j < tiles::batch; ++j) batch[j] = next_[j];
      load(first + tiles::step());
      answer_batch<warp_size>(job, always{table}, batch, first, whole);
    }
  }

 private:
  __device__ void load(size_t first) {
    if (first < whole_end_) queries_.template load<warp_size>(first, whole, next_);
  }

  const Queries& queries_;
  size_t whole_end_;
  query next_[tiles::batch];
};

// Searches one table, with as much of its index in shared memory as `Depth` says.
template <staging Depth, class Tables, class Queries, class Job>
__global__ __launch_bounds__(staged_tiles<Job>::threads) void search_staged(Tables tables,
                                                                            staged_sizes bytes,
                                                                            Queries queries,
                                                                            Job job) {
  staged_batches<Queries, Job> batches(queries);
  stager(dynamic_shared, bytes.table).stage<Depth>(tables.lone(), [&](auto table) {
    if constexpr (Depth == staging::model && Job::has_value_array)
      table.yields_cache = bytes.yields_cache;
    if constexpr (Depth == staging::keys && Job::has_value_array) {
      char* room = reinterpret_cast<char*>(dynamic_shared) + bytes.values_at();
      batches.answer(job, stager(room, bytes.values).add_values(table, job.values()));
    } else {
      batches.answer(job, table);
    }
  });
}

}  // namespace lanewise::detail
