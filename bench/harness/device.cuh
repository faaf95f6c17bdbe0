// Arrays, inputs and floors for the GPU suites.
#pragma once

#include <thrust/execution_policy.h>

#include <span>

#include "harness/inputs.hpp"
#include "lanewise/gpu/launch.cuh"

namespace lanewise::bench {

inline constexpr gpu on{};

// Starts poisoned, so that an item that a call leaves unwritten shows.
template <class T>
class device_array {
 public:
  explicit device_array(size_t count) : count_(count), memory_(on, count) { poison(); }

  // Item i is `item(i)`.
  template <class Item>
  device_array(size_t count, Item item) : device_array(count) {
    detail::for_each(on, count, assign<Item>{data(), item});
  }

  device_array(size_t count, spread shape, std::uint64_t seed)
      : device_array(count, draw<T>{shape, seed, count}) {}

  explicit device_array(const std::vector<T>& items) : device_array(items.size()) {
    cudaMemcpy(data(), items.data(), count_ * sizeof(T), cudaMemcpyHostToDevice);
  }

  [[nodiscard]] T* data() const { return memory_.data(); }
  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + count_; }

  void poison() const { memory_.fill_bytes(0xa5); }

  void copy_from(const device_array& other) const {
    cudaMemcpyAsync(data(), other.data(), count_ * sizeof(T), cudaMemcpyDeviceToDevice);
  }

  template <class Item>
  struct assign {
    T* items;
    Item item;
    __device__ void operator()(size_t i) const { items[i] = item(i); }
  };

 private:
  size_t count_;
  detail::device_scratch<T> memory_;
};

template <class T>
struct differs {
  const T* a;
  const T* b;
  double tolerance;

  __device__ bool operator()(size_t i) const {
    const auto scale = std::fabs(static_cast<double>(b[i]));
    return a[i] != b[i] && !(std::fabs(static_cast<double>(a[i]) - b[i]) < tolerance * scale);
  }
};

// Whether every item is equal, or within the relative `tolerance`.
template <class T>
bool equal(const device_array<T>& a, const device_array<T>& b, double tolerance = 0) {
  return detail::find_first(on, a.size(), differs<T>{a.data(), b.data(), tolerance}) == a.size();
}

template <class T>
bool same_bytes(const device_array<T>& a, const device_array<T>& b) {
  const size_t bytes = a.size() * sizeof(T);
  const differs<char> byte{reinterpret_cast<const char*>(a.data()),
                           reinterpret_cast<const char*>(b.data()), 0};
  return detail::find_first(on, bytes, byte) == bytes;
}

template <class T>
timing copy_floor(const device_array<T>& from) {
  const device_array<T> to(from.size());
  return {"copy", time([&] { to.copy_from(from); })};
}

// Thrust at its best: no wait, and scratch that was allocated beforehand.
class prepared_thrust {
 public:
  using value_type = char;

  explicit prepared_thrust(size_t bytes) : arena_(bytes + (size_t{1} << 24)) {}

  auto policy() {
    used_ = 0;
    return thrust::cuda::par_nosync(*this);
  }

  char* allocate(std::ptrdiff_t bytes) {
    char* memory = arena_.data() + used_;
    used_ += detail::round_up(bytes, 256);
    if (used_ > arena_.size()) throw std::bad_alloc();
    return memory;
  }

  void deallocate(char* /*memory*/, size_t /*bytes*/) {}

 private:
  device_array<char> arena_;
  size_t used_ = 0;
};

// Times a CUB call, `call(scratch, bytes)`, with its scratch allocated beforehand.
template <class Call>
double time_cub(const Call& call) {
  size_t bytes = 0;
  detail::check_cuda(call(nullptr, bytes), "sizing CUB's scratch");
  const device_array<char> scratch(bytes + 1);
  return time([&] { detail::check_cuda(call(scratch.data(), bytes), "calling CUB"); });
}

}  // namespace lanewise::bench
