// Highway's vqsort, under the name that the installed release gives it.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace lanewise::detail {

template <class Number>
void vqsort(Number* numbers, std::size_t count) {
#if __has_include(<hwy/contrib/sort/order.h>)  // which came with VQSort
  hwy::VQSort(numbers, count, hwy::SortAscending());
#else
  thread_local const hwy::Sorter sorter;
  sorter(numbers, count, hwy::SortAscending());
#endif
}

// Highway takes no bytes, and counting them is faster anyway.
inline void vqsort(std::uint8_t* bytes, std::size_t count) {
  std::array<std::size_t, 256> counts{};
  for (std::size_t i = 0; i < count; ++i) ++counts[bytes[i]];
  for (std::size_t value = 0; value < counts.size(); ++value) {
    bytes = std::fill_n(bytes, counts[value], static_cast<std::uint8_t>(value));
  }
}

}  // namespace lanewise::detail
