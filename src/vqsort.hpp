// Highway's vqsort, under the name that the installed release gives it.
#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <cstddef>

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

}  // namespace lanewise::detail
