// Counting a mask, which lets `select` allocate its result at the right size.
#include <atomic>

#include "kernels/dispatch.hpp"
#include "kernels/partition.hpp"

namespace lanewise::python::kernels {

#ifdef __CUDACC__
namespace {

constexpr unsigned count_threads = 1024;

// Reads aligned runs of 16 bytes. The first block also takes the bytes before and after those.
__global__ __launch_bounds__(count_threads) void count_bytes(const std::uint8_t* mask, size_t size,
                                                             unsigned long long* total) {
  const size_t head = detail::lesser(-reinterpret_cast<std::uintptr_t>(mask) % 16, size);
  const size_t runs = (size - head) / 16;
  const size_t first = size_t{blockIdx.x} * count_threads + threadIdx.x;
  const size_t in_tail = head + 16 * runs + first;
  unsigned count = (first < head && mask[first] != 0) + (in_tail < size && mask[in_tail] != 0);
#pragma unroll 4
  for (size_t i = first; i < runs; i += size_t{gridDim.x} * count_threads) {
    const uint4 run = reinterpret_cast<const uint4*>(mask + head)[i];
    count += __popc(__vsetne4(run.x, 0) | __vsetne4(run.y, 0) << 1 | __vsetne4(run.z, 0) << 2 |
                    __vsetne4(run.w, 0) << 3);
  }
  count = __reduce_add_sync(~0U, count);
  if (threadIdx.x % warpSize == 0 && count != 0) atomicAdd(total, count);
}

}  // namespace

size_t count_selected(const gpu& on, items mask) {
  const detail::device_scratch<unsigned long long> total(on, 1);
  total.fill_bytes(0);
  const size_t blocks = detail::lesser(detail::divide_up(mask.count, 16 * count_threads),
                                       2 * detail::multiprocessors());
  detail::launch(on, count_bytes, {blocks, count_threads}, mask.as<const std::uint8_t>().data(),
                 mask.count, total.data());
  return detail::fetch(on, total.data());
}
#else
size_t count_selected(const cpu& on, items mask) {
  const auto* bytes = mask.as<const std::uint8_t>().data();
  std::atomic<size_t> total = 0;
  detail::parallel_for(on, mask.count, size_t{1} << 20, [&](size_t begin, size_t end) {
    detail::vectorized([&] {
      unsigned count = 0;
      for (size_t i = begin; i < end; ++i) count += bytes[i] != 0 ? 1 : 0;
      total += count;
    });
  });
  return total;
}
#endif

}  // namespace lanewise::python::kernels
