// The runtime calls that the library makes, on host memory. Each takes effect at once. Like nvcc,
// the build includes this at the top of every file.
#pragma once

#include <cstdlib>
#include <map>

#include "simulator/device_language.hpp"

// NOLINTBEGIN(performance-enum-size)
enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeDevice };
enum cudaMemcpyKind { cudaMemcpyDefault, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
// Each stands for its own value.
enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount = sim::multiprocessors,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 227 << 10
};
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive };
enum cudaStreamCaptureMode { cudaStreamCaptureModeRelaxed };
enum cudaGraphNodeType { cudaGraphNodeTypeMemAlloc };
enum {
  cudaStreamNonBlocking,
  cudaMemAllocationTypePinned,
  cudaMemLocationTypeDevice,
  cudaMemPoolAttrReleaseThreshold
};
// NOLINTEND(performance-enum-size)

using cudaStream_t = struct simulated_stream*;
using cudaMemPool_t = struct simulated_pool*;
using cudaGraph_t = struct simulated_graph*;
using cudaGraphExec_t = cudaGraph_t;
using cudaGraphNode_t = int;

struct cudaPointerAttributes {
  cudaMemoryType type;
  const void* devicePointer;
};
struct cudaFuncAttributes {
  std::size_t sharedSizeBytes;
  int maxDynamicSharedSizeBytes;
};
struct cudaMemPoolProps {
  int allocType;
  std::pair<int, int> location;
};
struct cudaMemAllocNodeParams {
  void* dptr;
  std::size_t bytesize;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  cudaStream_t stream;
};

namespace lanewise::simulator {

inline constexpr std::size_t device_bytes = std::size_t{1} << 31;
inline std::map<const void*, const void*, std::greater<>> allocation_ends;
inline std::map<void*, std::size_t> shared_opt_ins;

cudaError_t answer(auto* to, auto value) {
  *to = value;
  return cudaSuccess;
}

inline bool fits(void* kernel, unsigned threads, std::size_t shared_bytes) {
  const std::size_t allowed = shared_opt_ins.try_emplace(kernel, 48 << 10).first->second;
  return threads >= 1 && threads <= 1024 && shared_bytes <= allowed;
}

}  // namespace lanewise::simulator

// With one device, nothing queued and nothing captured, these have nothing to do.
#define LANEWISE_IGNORED(call) \
  cudaError_t call(auto...) { return cudaSuccess; }
LANEWISE_IGNORED(cudaGetLastError)
LANEWISE_IGNORED(cudaSetDevice)
LANEWISE_IGNORED(cudaFuncGetAttributes)
LANEWISE_IGNORED(cudaStreamCreateWithFlags)
LANEWISE_IGNORED(cudaStreamSynchronize)
LANEWISE_IGNORED(cudaStreamGetCaptureInfo)
LANEWISE_IGNORED(cudaThreadExchangeStreamCaptureMode)
LANEWISE_IGNORED(cudaGraphGetNodes)
LANEWISE_IGNORED(cudaGraphNodeGetType)
LANEWISE_IGNORED(cudaGraphMemAllocNodeGetParams)
LANEWISE_IGNORED(cudaMemPoolCreate)
LANEWISE_IGNORED(cudaMemPoolSetAttribute)
LANEWISE_IGNORED(cudaMemPoolTrimTo)
#undef LANEWISE_IGNORED

inline const char* cudaGetErrorString(cudaError_t code) {
  return code == cudaErrorMemoryAllocation ? "out of memory"
                                           : "invalid count of blocks, threads or shared bytes";
}
inline cudaError_t cudaGetDevice(int* device) { return sim::answer(device, 0); }
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  return sim::answer(value, attribute);
}
inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return sim::answer(free, *total = sim::device_bytes);
}

template <class T>
cudaError_t cudaMalloc(T** address, std::size_t bytes) {
  void* memory = nullptr;
  if (bytes > sim::device_bytes || posix_memalign(&memory, 256, bytes) != 0) {
    return cudaErrorMemoryAllocation;
  }
  sim::allocation_ends[memory] =
      static_cast<char*>(std::memset(memory, sim::poison, bytes)) + bytes;
  return sim::answer(address, static_cast<T*>(memory));
}
inline cudaError_t cudaFree(void* memory) {
  sim::allocation_ends.erase(memory);
  std::free(memory);
  return cudaSuccess;
}
inline cudaError_t cudaMallocFromPoolAsync(void** address, std::size_t bytes, cudaMemPool_t,
                                           cudaStream_t) {
  return cudaMalloc(address, bytes);
}
inline cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t) {
  return cudaMalloc(memory, bytes);
}
inline cudaError_t cudaFreeAsync(void* memory, cudaStream_t) { return cudaFree(memory); }

inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* where, const void* pointer) {
  const auto below = sim::allocation_ends.lower_bound(pointer);
  const bool ours = below != sim::allocation_ends.end() && pointer <= below->second;
  return sim::answer(
      where, ours ? cudaPointerAttributes{cudaMemoryTypeDevice, pointer} : cudaPointerAttributes{});
}
inline cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t) {
  if (bytes != 0) std::memset(to, value, bytes);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind,
                                   cudaStream_t) {
  if (bytes != 0) std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(auto* kernel, cudaFuncAttribute, int bytes) {
  if (bytes < 0 || bytes > cudaDevAttrMaxSharedMemoryPerBlockOptin) return cudaErrorInvalidValue;
  return sim::answer(&sim::shared_opt_ins[reinterpret_cast<void*>(kernel)], bytes);
}
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, auto* kernel,
                               const auto&... arguments) {
  const sim::grid grid{config->gridDim.x, config->blockDim.x, config->dynamicSmemBytes,
                       [&] { kernel(arguments...); }};
  if (grid.blocks == 0 || grid.blocks >= 1U << 31 ||
      !sim::fits(reinterpret_cast<void*>(kernel), grid.threads, grid.shared_bytes)) {
    return cudaErrorInvalidValue;
  }
  sim::run(grid);
  return cudaSuccess;
}
