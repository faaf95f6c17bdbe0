// Launching kernels.
#pragma once

#include <type_traits>

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/gpu/scratch.cuh"

namespace lanewise::detail {

// Most kernels loop over their tiles, so that any number of them fits a grid of this size.
inline constexpr size_limit most_blocks{size_t{1} << 30, 3};

struct launch_shape {
  size_t tiles;
  unsigned threads;
  size_t shared_bytes = 0;
};

// A kernel has to ask for more than 48 KB of shared memory, its `__shared__` variables included.
inline constexpr size_t unasked_shared_bytes = 47 * size_t{1024};

template <class Kernel>
void allow_shared_bytes(Kernel* kernel, size_t bytes) {
  cudaFuncAttributes now{};
  check_cuda(cudaFuncGetAttributes(&now, kernel), "asking about a kernel");
  if (bytes <= static_cast<size_t>(now.maxDynamicSharedSizeBytes)) return;
  // Always all there is, so that host threads with unlike needs cannot lower it in turn.
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(most_shared_bytes() - now.sharedSizeBytes)),
             "allowing a kernel its shared memory");
}

// Launches a block for every tile. A grid holds 2^31 - 1, so for tiles of a thousand items or more.
template <class... Parameters>
void launch_whole(const gpu& on, void (*kernel)(Parameters...), launch_shape shape,
                  const std::type_identity_t<Parameters>&... arguments) {
  if (shape.tiles == 0) return;
  if (shape.shared_bytes > unasked_shared_bytes) allow_shared_bytes(kernel, shape.shared_bytes);
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(lesser(shape.tiles, ~0U));
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = on.stream;
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

// For a kernel that loops over its tiles.
template <class... Parameters>
void launch(const gpu& on, void (*kernel)(Parameters...), launch_shape shape,
            const std::type_identity_t<Parameters>&... arguments) {
  shape.tiles = lesser(shape.tiles, most_blocks());
  launch_whole(on, kernel, shape, arguments...);
}

// Launches at most a block for each multiprocessor, for a kernel whose blocks fill one. Returns
// false, having launched nothing, if the device has too little shared memory.
template <class... Parameters>
bool launch_resident(const gpu& on, void (*kernel)(Parameters...), launch_shape shape,
                     const std::type_identity_t<Parameters>&... arguments) {
  if (shape.shared_bytes > most_shared_bytes()) return false;
  shape.tiles = lesser(shape.tiles, multiprocessors());
  launch(on, kernel, shape, arguments...);
  return true;
}

inline constexpr unsigned for_each_threads = 256;

template <class Body>
__global__ __launch_bounds__(for_each_threads) void for_each_kernel(size_t count, Body body) {
  const size_t stride = size_t{gridDim.x} * for_each_threads;
#pragma unroll 1
  for (size_t i = size_t{blockIdx.x} * for_each_threads + threadIdx.x; i < count; i += stride) {
    body(i);
  }
}

// Calls `body(i)` for each i below `count`.
template <class Body>
void for_each(const gpu& on, size_t count, const Body& body) {
  const size_t blocks = lesser(divide_up(count, for_each_threads), size_t{1} << 15);
  launch(on, for_each_kernel<Body>, {blocks, for_each_threads}, count, body);
}

// About how many calls of a `for_each` body keep the executor busy.
inline size_t workers_to_fill(const gpu& /*on*/) { return size_t{1} << 19; }

inline void wait(const gpu& on) {
  check_cuda(cudaStreamSynchronize(on.stream), "waiting for the stream");
}

// The value at a device address, once the stream has reached this point. Waits for the stream.
template <class T>
T fetch(const gpu& on, const T* address) {
  T value;
  check_cuda(cudaMemcpyAsync(&value, address, sizeof(T), cudaMemcpyDeviceToHost, on.stream),
             "reading a result");
  wait(on);
  return value;
}

template <class Input>
struct copy_item {
  Input input;
  size_t position;
  typename Input::value_type* copy;

  __device__ void operator()(size_t /*only*/) const { *copy = input[position]; }
};

// Waits for the stream.
template <class Input>
auto read_item(const gpu& on, const Input& input, size_t i) {
  const device_scratch<typename Input::value_type> item(on, 1);
  for_each(on, 1, copy_item<Input>{input, i, item.data()});
  return fetch(on, item.data());
}

template <class Predicate>
struct note_first {
  Predicate is_bad;
  unsigned long long* first;

  __device__ void operator()(size_t i) const {
    if (is_bad(i) && i < __ldcv(first)) atomicMin(first, i);
  }
};

// The first position below `count` at which `is_bad` holds, or `count`. Waits for the stream.
template <class Predicate>
size_t find_first(const gpu& on, size_t count, const Predicate& is_bad) {
  const device_scratch<unsigned long long> first(on, 1);
  first.fill_bytes(0xff);
  for_each(on, count, note_first<Predicate>{is_bad, first.data()});
  return lesser<size_t>(fetch(on, first.data()), count);
}

}  // namespace lanewise::detail
