// The running sums of terms that are computed on the device.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/gpu/launch.cuh"

namespace lanewise::detail {

// A term that makes the total this too, and the other sums meaningless.
inline constexpr size_t spoilt_sum = ~size_t{0};

struct sum_tiling {
  static constexpr unsigned threads = 512;
  static constexpr int per_thread = 4;
  static constexpr unsigned size = threads * per_thread;
  static constexpr size_limit most_for_one_block{4 * size, size};  // which saves a launch
};

// The block's sum of `term(i)` for i from `first` up to `end`.
template <class Terms>
__device__ size_t sum_in_block(const Terms& term, size_t first, size_t end) {
  size_t sum = 0;
  bool spoilt = false;
#pragma unroll 4
  for (size_t i = first + threadIdx.x; i < end; i += sum_tiling::threads) {
    const size_t value = term(i);
    sum += value;
    spoilt |= value == spoilt_sum;
  }
  sum = block_sum<sum_tiling::threads>(sum);
  return __syncthreads_or(spoilt) != 0 ? spoilt_sum : sum;
}

template <class Terms>
__global__ __launch_bounds__(sum_tiling::threads) void sum_chunks(Terms term, size_t count,
                                                                  size_t chunk, size_t* sums) {
  const size_t sum =
      sum_in_block(term, blockIdx.x * chunk, lesser((blockIdx.x + 1) * chunk, count));
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <unsigned Every, class Terms>
__global__ __launch_bounds__(sum_tiling::threads) void scan_chunks(Terms term, size_t count,
                                                                   size_t chunk,
                                                                   const size_t* chunk_sums,
                                                                   size_t* sums) {
  __shared__ size_t after_tile;
  size_t before = sum_in_block([&](size_t i) { return chunk_sums[i]; }, 0, blockIdx.x);
  bool spoilt = before == spoilt_sum;
  const size_t end = lesser((blockIdx.x + 1) * chunk, count);
#pragma unroll 1
  for (size_t tile = blockIdx.x * chunk; tile < end; tile += sum_tiling::size) {
    const size_t first = tile + threadIdx.x * sum_tiling::per_thread;
    size_t values[sum_tiling::per_thread];
    size_t own = 0;
#pragma unroll
    for (int k = 0; k < sum_tiling::per_thread; ++k) {
      own += values[k] = first + k < end ? term(first + k) : 0;
      spoilt |= values[k] == spoilt_sum;
    }
    size_t sum = before + block_sum_below<sum_tiling::threads>(own);
#pragma unroll
    for (int k = 0; k < sum_tiling::per_thread; ++k) {
      if (first + k < end && (first + k) % Every == 0) sums[(first + k) / Every] = sum;
      sum += values[k];
    }
    if (threadIdx.x == sum_tiling::threads - 1) after_tile = sum;
    __syncthreads();
    before = after_tile;
  }
  spoilt = __syncthreads_or(spoilt) != 0;
  if (threadIdx.x == 0 && end == count)
    sums[divide_up(count, Every)] = spoilt ? spoilt_sum : before;
}

// The items that `running_sums` needs to give `count` sums and the total.
inline size_t room_for_sums(size_t count) { return count + 1 + sum_tiling::threads; }

// Sets `sums[i]` to the sum of the terms before number `i * Every`, and one more to the total.
// `term` is called twice for most.
template <unsigned Every, class Terms>
void running_sums(const gpu& on, size_t count, const Terms& term, size_t* sums) {
  const size_t most = count <= sum_tiling::most_for_one_block() ? 1 : sum_tiling::threads;
  const size_t chunk = round_up(count / most + 1, sum_tiling::size);
  const size_t chunks = greater(divide_up(count, chunk), 1);
  size_t* chunk_sums = sums + divide_up(count, Every) + 1;
  launch_whole(on, sum_chunks<Terms>, {chunks - 1, sum_tiling::threads}, term, count, chunk,
               chunk_sums);
  launch_whole(on, scan_chunks<Every, Terms>, {chunks, sum_tiling::threads}, term, count, chunk,
               chunk_sums, sums);
}

}  // namespace lanewise::detail
