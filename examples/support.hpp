// What the examples share. Built by g++ an example runs on the CPU, and built by nvcc on the GPU.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <iomanip>
#include <iostream>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "lanewise/executors.hpp"
#ifdef __CUDACC__
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#endif

namespace lw = lanewise;

namespace example {

// `on` is the executor, and an `array` lives in its memory.
#ifdef __CUDACC__
inline constexpr lw::gpu on{};

template <class T>
using array = thrust::device_vector<T>;

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
}

inline void wait() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class T>
std::vector<T> to_host(const array<T>& items) {
  std::vector<T> copy(items.size());
  thrust::copy(items.begin(), items.end(), copy.begin());
  return copy;
}

// Empty if there is no GPU.
inline std::string back_end() {
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return "";
  return std::string("GPU: ") + device.name;
}

// Runs `call(scratch, bytes)`. The scratch is kept, so only a first run pays for allocating it.
template <class Call>
void run_cub(array<char>& scratch, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  scratch.resize(bytes);
  check(call(scratch.data().get(), bytes));
}
#else
inline constexpr lw::cpu on{};

template <class T>
using array = std::vector<T>;

inline void wait() {}

template <class T>
std::vector<T> to_host(const array<T>& items) {
  return items;
}

inline std::string back_end() { return "CPU: Lanewise on all cores, std:: on one"; }
#endif

template <class Array>
auto span_of(Array& items) {
  return std::span(std::to_address(items.data()), items.size());
}

// The usual way's binary search: std::upper_bound is not for device code.
template <class T>
LANEWISE_HOST_DEVICE const T* upper_bound(const T* first, const T* last, T value) {
#ifdef __CUDA_ARCH__
  return thrust::upper_bound(thrust::seq, first, last, value);
#else
  return std::upper_bound(first, last, value);
#endif
}

// `count` draws from `distribution`, the same on every run.
template <class Distribution>
auto random_items(std::size_t count, Distribution distribution) {
  static std::mt19937_64 engine;
  std::vector<decltype(distribution(engine))> items(count);
  std::ranges::generate(items, [&] { return distribution(engine); });
  return items;
}

template <class T>
void show(const char* name, const array<T>& items) {
  std::cout << "  " << std::left << std::setw(14) << name;
  for (const T& item : to_host(items)) std::cout << ' ' << item;
  std::cout << '\n';
}

// Throws unless integers are equal, and floats equal but for rounding.
template <class T>
void verify(const std::string& name, const array<T>& got, const std::vector<T>& want) {
  const auto agree = [](T a, T b) {
    if constexpr (std::is_floating_point_v<T>) return std::abs(a - b) <= 1e-9 * std::abs(b);
    return a == b;
  };
  if (!std::ranges::equal(to_host(got), want, agree)) throw std::runtime_error(name + " is wrong");
}

template <class T>
void show_answer(const char* name, const array<T>& got, const std::vector<T>& want) {
  show(name, got);
  verify(name, got, want);
}

// Times several ways to fill one output, and checks each against the first.
template <class T>
class race {
 public:
  race(const char* task, std::size_t outputs) : want_(outputs) { std::printf("\n  %s\n", task); }

  // `work(out)` fills a std::vector.
  template <class Work>
  void reference(const char* name, const Work& work) {
    last_seconds_ = best_seconds([&] { work(want_); });
    std::printf("    %-44s %9.3f ms\n", name, 1e3 * last_seconds_);
  }

  // The same, where `work(out)` fills an `array`.
  template <class Work>
  void reference_on_executor(const char* name, const Work& work) {
    array<T> out(want_.size());
    reference(name, [&](auto& /*want*/) { work(out); });
    want_ = to_host(out);
  }

  // `work(out)` fills an `array`.
  template <class Work>
  void enter(const char* name, const Work& work) {
    array<T> out(want_.size());
    const double seconds = best_seconds([&] { work(out); });
    verify(name, out, want_);
    std::printf("    %-44s %9.3f ms   same answer, %.1f times the speed of the line above\n", name,
                1e3 * seconds, last_seconds_ / seconds);
    last_seconds_ = seconds;
  }

 private:
  // The best of five runs, or of fewer where they are slow.
  template <class Work>
  static double best_seconds(const Work& work) {
    using clock = std::chrono::steady_clock;
    const auto deadline = clock::now() + std::chrono::milliseconds(300);
    auto best = clock::duration::max();
    for (int run = 0; run < 5 && clock::now() < deadline; ++run) {
      wait();
      const auto start = clock::now();
      work();
      wait();
      best = std::min(best, clock::now() - start);
    }
    return std::chrono::duration<double>(best).count();
  }

  std::vector<T> want_;
  double last_seconds_ = 0;
};

// Runs an example's parts, and returns the program's exit status.
inline int run(const char* title, std::initializer_list<void (*)()> parts) {
  constexpr int skipped = 77;
  if (back_end().empty()) {
    std::puts("skipped: no GPU");
    return skipped;
  }
  std::printf("\n%s  [%s]\n\n", title, back_end().c_str());
  try {
    for (const auto part : parts) part();
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
  return 0;
}

}  // namespace example
