// Sorts rows so short that a thread can compare every pair of a row's keys, and count for each key
// the ones that go before it. That is stable, and its cost follows the length. One pass.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/tile_stores.cuh"

namespace lanewise::detail {

struct short_rows {
  static constexpr int longest = 16;
  static constexpr unsigned threads = 128;
  static constexpr unsigned capacity = threads * longest;
};

template <class Job, class Word>
__device__ __forceinline__ void rank_row(const Job& job, unsigned begin, unsigned length,
                                         Word* words, std::uint16_t* sources) {
  const auto ties = job.ties();
  Word held[short_rows::longest];
  Word tied[short_rows::longest];
  unsigned places[short_rows::longest];
#pragma unroll
  for (int i = 0; i < short_rows::longest; ++i) {
    if (i == static_cast<int>(length)) break;
    places[i] = begin + i;
    held[i] = words[skewed(places[i])];
    tied[i] = ties(static_cast<typename Job::word>(held[i]));
#pragma unroll
    for (int earlier = 0; earlier < i; ++earlier) {
      if (tied[i] < tied[earlier]) {
        --places[i];
        ++places[earlier];
      }
    }
  }
  const unsigned origin = job.has_local_positions() ? 0 : begin;
#pragma unroll
  for (int i = 0; i < short_rows::longest; ++i) {
    if (i == static_cast<int>(length)) break;
    words[skewed(places[i])] = held[i];
    if constexpr (Job::stable) sources[skewed(places[i])] = static_cast<std::uint16_t>(origin + i);
  }
}

template <class Job>
__global__ __launch_bounds__(short_rows::threads) void sort_short_tiles(Job job, unsigned length,
                                                                        unsigned tile_items,
                                                                        typename Job::item* spare) {
  __shared__ word_t<typename Job::key> words[skewed(short_rows::capacity)];
  __shared__ std::uint16_t sources[Job::stable ? skewed(short_rows::capacity) : 1];
#pragma unroll 1
  for (size_t first = size_t{blockIdx.x} * tile_items; first < job.keys.size();
       first += size_t{gridDim.x} * tile_items) {
    const auto count = static_cast<unsigned>(lesser(job.keys.size() - first, tile_items));
    load_keys<short_rows::longest>(job, {first, count}, words);
    __syncthreads();
#pragma unroll 1
    for (unsigned begin = threadIdx.x * length; begin < count;
         begin += short_rows::threads * length) {
      rank_row(job, begin, length, words, sources);
    }
    __syncthreads();
    store_tile<short_rows::longest>(job, {first, count}, words, sources, spare);
    __syncthreads();
  }
}

template <class Job>
void sort_short_rows(const gpu& on, const Job& job, unsigned length, typename Job::item* spare) {
  const unsigned tile_items = short_rows::capacity / length / warp_size * warp_size * length;
  launch(on, sort_short_tiles<Job>, {divide_up(job.keys.size(), tile_items), short_rows::threads},
         job, length, tile_items, spare);
}

}  // namespace lanewise::detail
