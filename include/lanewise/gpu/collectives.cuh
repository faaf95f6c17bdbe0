// What the threads of a warp or a block work out together.
#pragma once

#include "lanewise/core/arithmetic.hpp"

namespace lanewise::detail {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

__device__ inline unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ inline unsigned warp_index() { return threadIdx.x / warp_size; }

// Where item `i` goes in shared memory, so that a warp meets no bank twice whether its lanes take
// neighbouring items or a run of them each.
__host__ __device__ constexpr unsigned skewed(unsigned i) { return i + i / warp_size; }

// A word whose lowest `count` bits are set, or all if there are fewer.
__device__ inline unsigned low_bits(unsigned count) { return __funnelshift_lc(~0U, 0U, count); }

// How many of the lanes below this one are set in `votes`.
__device__ inline unsigned votes_below(unsigned votes) {
  return __popc(votes & ((1U << lane_index()) - 1));
}

// Every lane gets the sum, added in a fixed order.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(whole_warp, value, distance);
  }
  return value;
}

// One instruction from sm_80 on. nvcc's default target is older, and must still compile.
__device__ inline unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(whole_warp, value);
#else
  return warp_sum<unsigned>(value);
#endif
}

// Every lane gets the bits that are set in any.
__device__ inline unsigned warp_or(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(whole_warp, bits);
#else
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    bits |= __shfl_xor_sync(whole_warp, bits, distance);
  }
  return bits;
#endif
}

// The value of lane `source`, for any trivially copyable type.
template <class T>
__device__ T value_in_lane(T value, unsigned source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_sync(whole_warp, word, static_cast<int>(source));
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

// Every thread gets the sum, added in a fixed order.
template <unsigned Threads, class T>
__device__ T block_sum(T value) {
  __shared__ T of_warp[Threads / warp_size];
  value = warp_sum(value);
  if (lane_index() == 0) of_warp[warp_index()] = value;
  __syncthreads();
  value = warp_sum(lane_index() < Threads / warp_size ? of_warp[lane_index()] : T{});
  __syncthreads();  // the next call writes `of_warp` again
  return value;
}

// The sum of the values in this lane and those below it.
template <class T>
__device__ T warp_running_sum(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const T below = __shfl_up_sync(whole_warp, value, distance);
    if (lane_index() >= distance) value += below;
  }
  return value;
}

// The sum of the values in the threads below this one. The caller puts a barrier between calls.
template <unsigned Threads, class T>
__device__ T block_sum_below(T value) {
  __shared__ T of_warp[Threads / warp_size];
  const T running = warp_running_sum(value);
  if (lane_index() == warp_size - 1) of_warp[warp_index()] = running;
  __syncthreads();
  return warp_sum(lane_index() < warp_index() ? of_warp[lane_index()] : T{}) + running - value;
}

}  // namespace lanewise::detail
