// What lets one piece of source serve the host and the device.
#pragma once

#if __cplusplus < 202002L
#error "lanewise: compile with -std=c++20 or later"
#endif

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define LANEWISE_HOST_DEVICE __host__ __device__
#else
#define LANEWISE_HOST_DEVICE
#endif

// For the steps of an inner loop, whose arrays stay in registers only if the step is inlined.
#define LANEWISE_INLINE LANEWISE_HOST_DEVICE inline __attribute__((always_inline))

#ifdef __CUDA_ARCH__
#define LANEWISE_UNROLL _Pragma("unroll")
#define LANEWISE_NO_UNROLL _Pragma("unroll 1")
#else
#define LANEWISE_UNROLL
#define LANEWISE_NO_UNROLL
#endif

// Marks a host-device template that calls host-only code in some instances and device-only code in
// others.
#ifdef __NVCC__
#define LANEWISE_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define LANEWISE_EITHER_SIDE
#endif

namespace lanewise::detail {

using std::size_t;

// Tests set this to reach, on small data, the paths that only large data takes otherwise.
inline bool tiny_tiles = false;

// A size at which scheduling changes path, and what stands in for it under `tiny_tiles`.
struct size_limit {
  size_t usual;
  size_t tiny;

  size_t operator()() const { return tiny_tiles ? tiny : usual; }
};

}  // namespace lanewise::detail
