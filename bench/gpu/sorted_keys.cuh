// The tables of the search suites.
#pragma once

#include "harness/device.cuh"

namespace lanewise::bench {

// Compiled once, for the types that the suites use.
template <class T>
void sort_each_row(const device_array<T>& keys, size_t length);

template <class T>
struct sorted_keys : device_array<T> {
  sorted_keys(size_t count, spread shape, std::uint64_t seed, size_t tables = 1)
      : device_array<T>(count * tables, shape, seed) {
    sort_each_row(*this, count);
  }
};

inline constexpr size_t usual_queries = size_t{1} << 26;

}  // namespace lanewise::bench
