// What nvcc gives a kernel: qualifiers, built-in variables, and the intrinsics that Lanewise uses.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "simulator/scheduler.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __host__
#define __device__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// ASan guards neither thread-local variables nor the statics of a template with external linkage.
#define __global__ static __attribute__((unused))
#ifdef __SANITIZE_ADDRESS__
#define __shared__ static
#else
#define __shared__ static thread_local
#endif

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

// Grids and blocks have one dimension.
struct dim3 {
  constexpr dim3(unsigned size = 1) : x(size) {}
  unsigned x;
  static constexpr unsigned y = 1, z = 1;
};
struct simulated_index {
  unsigned x;
  static constexpr unsigned y = 0, z = 0;
};
inline dim3 gridDim, blockDim;
inline simulated_index blockIdx, threadIdx;

namespace lanewise::simulator {

inline unsigned lane() { return threadIdx.x % 32; }

template <class T>
const gathering& gather(const char* name, unsigned mask, T value) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return gather_warp(name, mask, bits);
}

template <class T>
T shuffle(const char* name, unsigned mask, T value, unsigned source) {
  std::memcpy(&value, &gather(name, mask, value).values[source], sizeof(T));
  return value;
}

template <class T>
T reduce(const char* name, unsigned mask, T value, auto combine) {
  static_assert(std::is_integral_v<T> && sizeof(T) == 4);
  const gathering& all = gather(name, mask, value);
  T result = static_cast<T>(all.values[0]);
  for (int i = 1; i < 32; ++i) result = combine(result, static_cast<T>(all.values[i]));
  return result;
}

// Threads never run at once, so every update is atomic.
template <class T>
T update(T* address, std::type_identity_t<T> value, auto combine) {
  return std::exchange(*address, combine(*address, value));
}

inline constexpr auto wrapping_sum = [](auto a, auto b) {
  __builtin_add_overflow(a, b, &a);
  return a;
};

}  // namespace lanewise::simulator

namespace sim = lanewise::simulator;

inline void __syncthreads() { sim::count_in_block(__func__, false); }
inline int __syncthreads_count(int vote) { return sim::count_in_block(__func__, vote != 0); }
inline int __syncthreads_or(int vote) { return sim::count_in_block(__func__, vote != 0) != 0; }
inline void __syncwarp(unsigned mask = ~0U) { sim::gather_warp(__func__, mask, 0); }
inline void __nanosleep(unsigned /*time*/) { sim::let_all_others_run(); }
inline void __threadfence() { sim::maybe_let_another_block_run(); }

// A narrow integer travels as an int. Only the low five bits of a lane or a distance count.
auto __shfl_sync(unsigned mask, auto value, int source, int width = 32) {
  return sim::shuffle(__func__, mask, +value, (sim::lane() & -width) | (source & (width - 1)));
}
auto __shfl_up_sync(unsigned mask, auto value, unsigned distance, int width = 32) {
  const bool inside = (sim::lane() & (width - 1)) >= distance % 32;
  return sim::shuffle(__func__, mask, +value, sim::lane() - (inside ? distance % 32 : 0));
}
auto __shfl_down_sync(unsigned mask, auto value, unsigned distance, int width = 32) {
  const unsigned source = sim::lane() + distance % 32;
  const bool inside = source <= (sim::lane() | (width - 1));
  return sim::shuffle(__func__, mask, +value, inside ? source : sim::lane());
}
auto __shfl_xor_sync(unsigned mask, auto value, int flips, int width = 32) {
  const unsigned source = sim::lane() ^ (flips & 31);
  const bool inside_or_earlier = source <= (sim::lane() | (width - 1));
  return sim::shuffle(__func__, mask, +value, inside_or_earlier ? source : sim::lane());
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  return sim::gather(__func__, mask, vote).nonzero;
}
inline int __any_sync(unsigned mask, int vote) {
  return sim::gather(__func__, mask, vote).nonzero != 0;
}
inline int __all_sync(unsigned mask, int vote) {
  return sim::gather(__func__, mask, vote).nonzero == mask;
}

auto __reduce_add_sync(unsigned mask, auto value) {
  return sim::reduce(__func__, mask, +value, sim::wrapping_sum);
}
auto atomicAdd(auto* address, auto value) { return sim::update(address, value, sim::wrapping_sum); }
auto atomicMax(auto* address, auto value) { return sim::update(address, value, std::ranges::max); }
auto atomicMin(auto* address, auto value) { return sim::update(address, value, std::ranges::min); }

auto __ldcs(const auto* address) { return *address; }
auto __ldcv(const auto* address) { return *address; }
void __stcs(auto* address, auto value) { *address = value; }

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(unsigned bits) { return std::countl_zero(bits); }
inline int __clzll(unsigned long long bits) { return std::countl_zero(bits); }
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) << std::min(shift, 32U) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> shift % 32;
}
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
// NOLINTEND(bugprone-reserved-identifier)
