// The GPU executor.
#pragma once

#include <cuda_runtime.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "lanewise/core/inputs.hpp"
#include "lanewise/gpu/standard_operators.cuh"

#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error \
    "lanewise: compile with --expt-relaxed-constexpr, or link the CMake target lanewise::lanewise"
#endif

namespace lanewise {

/// Where the GPU's scratch comes from. Both calls are ordered on `stream`, as cudaMallocAsync and
/// cudaFreeAsync are. `allocate` returns device memory aligned to 256 bytes, or throws.
class memory_resource {
 public:
  virtual ~memory_resource() = default;
  virtual void* allocate(std::size_t bytes, cudaStream_t stream) = 0;
  virtual void deallocate(void* memory, std::size_t bytes, cudaStream_t stream) noexcept = 0;
};

/// Runs a call on the current CUDA device. The call queues its work on `stream` and returns.
struct gpu {
  cudaStream_t stream = nullptr;
  /// Null takes a pool that Lanewise owns; see `release_scratch`.
  memory_resource* memory = nullptr;
};

/// What a failure of CUDA throws.
class cuda_error : public std::runtime_error {
 public:
  cuda_error(cudaError_t code, const char* action)
      : std::runtime_error(std::string("lanewise: ") + action + ": " + cudaGetErrorString(code)),
        code_(code) {}

  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

namespace detail {

// thrust::device_vector's iterators are contiguous, though not by the standard's definition.
template <class Iterator>
  requires thrust::is_contiguous_iterator_v<Iterator>
inline constexpr bool is_contiguous<Iterator> = true;

inline void check_cuda(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // reported once, here, and not again by the caller's next check
  throw cuda_error(code, action);
}

inline int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "finding the current device");
  return device;
}

inline cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes where{};
  check_cuda(cudaPointerGetAttributes(&where, pointer), "looking up an array's memory");
  return where;
}

// What cudaMallocAsync returns during a capture has no memory behind it until the graph runs.
inline bool is_allocated_in_capture(cudaStream_t stream, const void* pointer) {
  const auto check = [](cudaError_t code) { check_cuda(code, "looking through a captured graph"); };
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
  size_t count = 0;
  if (status == cudaStreamCaptureStatusActive) check(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count != 0) check(cudaGraphGetNodes(graph, nodes.data(), &count));
  for (const cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type));
    if (type != cudaGraphNodeTypeMemAlloc) continue;
    cudaMemAllocNodeParams block{};
    check(cudaGraphMemAllocNodeGetParams(node, &block));
    if (reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(block.dptr) <
        block.bytesize)
      return true;
  }
  return false;
}

template <>
struct backend<gpu> {
  static constexpr bool takes_variables = false;

  template <class F>
  static constexpr bool admit() {
    static_assert(
        !std::is_pointer_v<F> && std::is_same_v<F, std::unwrap_reference_t<F>>,
        "lanewise: the GPU cannot call a function pointer or a std::ref; pass a struct with a "
        "__device__ operator(), or a __device__ lambda");
    return true;
  }

  template <class Result, class F, class... Arguments>
  __device__ static Result call(F& f, const Arguments&... arguments) {
    // Only here can the result of a __device__ lambda be seen.
    static_assert(!(index_integer<Result> && real<std::remove_cvref_t<decltype(f(arguments...))>>),
                  "lanewise: the functor returns a float, but its output holds integers");
    if constexpr (sizeof...(Arguments) == 2) detail::prove_operator(f, arguments...);
    return static_cast<Result>(f(arguments...));  // an error here: the GPU cannot call this functor
  }

  template <class Value, class Iterator>
  __device__ static Value read(const Iterator& first, std::ptrdiff_t i) {
    return *(first + i);
  }

  template <class Iterator, class Value>
  __device__ static void write(const Iterator& first, std::ptrdiff_t i, const Value& value) {
    *(first + i) = value;
  }

  static const char* obstacle(const gpu& on, const void* pointer) {
    const cudaPointerAttributes where = attributes_of(pointer);
    if (where.devicePointer != nullptr && where.type != cudaMemoryTypeUnregistered) return nullptr;
    if (is_allocated_in_capture(on.stream, pointer)) return nullptr;
    if (where.type == cudaMemoryTypeUnregistered) {
      return " is host memory, expected device, managed or pinned memory";
    }
    // A thread that has not used CUDA yet has no context, and without one reaches nothing.
    check_cuda(cudaSetDevice(current_device()), "starting CUDA on this thread");
    return attributes_of(pointer).devicePointer == nullptr
               ? " is memory that the current device cannot reach"
               : nullptr;
  }
};

}  // namespace detail
}  // namespace lanewise
