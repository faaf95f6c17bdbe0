// For arrays of more than 2^32 items, which are filled and checked where they lie. Such tests are
// in suites whose names start with `Huge`, so that a run under a sanitizer can leave them out.
#pragma once

#include <fstream>

#include "harness/once.hpp"

namespace lanewise::test {

inline constexpr std::size_t beyond_32_bits = (std::size_t{1} << 32) + 5;

#ifdef __CUDACC__

inline std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess ? free : 0;
}

template <class Predicate>
__global__ void count_positions_kernel(std::size_t size, Predicate holds,
                                       unsigned long long* count) {
  unsigned long long mine = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += stride) {
    if (holds(i)) ++mine;
  }
  atomicAdd(count, mine);
}

// How many positions below `size` the predicate holds for. It is called once for each.
template <class Predicate>
std::size_t count_positions(std::size_t size, const Predicate& holds) {
  const auto count = in_out<unsigned long long>({0});
  detail::launch(current_executor(), count_positions_kernel<Predicate>, {2048, 256}, size, holds,
                 count.data());
  return count.read()[0];
}

#else

// What the machine has to spare, within the limit of the container if there is one.
inline std::size_t free_bytes() {
  std::ifstream machine("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string word; machine >> word && word != "MemAvailable:";) continue;
  machine >> kibibytes;
  std::size_t limit = 0;
  const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> limit);
  return limited ? std::min(limit, kibibytes * 1024) : kibibytes * 1024;
}

template <class Predicate>
std::size_t count_positions(std::size_t size, const Predicate& holds) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < size; ++i) count += holds(i) ? 1 : 0;
  return count;
}

#endif

template <class T, class F>
struct fill_position {
  T* items;
  F item_at;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const {
    items[i] = item_at(i);
    return true;
  }
};

template <class T, class F>
void fill_by_position(const buffer<T>& array, const F& item_at) {
  ASSERT_EQ(count_positions(array.size(), fill_position<T, F>{array.data(), item_at}),
            array.size());
}

}  // namespace lanewise::test
