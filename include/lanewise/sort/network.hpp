// Sorting networks over an array that is small enough to live in registers.
//
// `order(a, b)` leaves the lesser in `a` and the greater in `b`.
#pragma once

#include "lanewise/core/config.hpp"

namespace lanewise::detail {

// Batcher's odd-even merge: joins each pair of sorted runs of `Run` items. Applied with Run = 1, 2,
// 4 and so on, it sorts.
template <int Run, int Gap = Run, int Count, class Item, class Order>
LANEWISE_INLINE void merge_runs(Item (&items)[Count], const Order& order) {
  LANEWISE_UNROLL
  for (int a = 0; a < Count - Gap; ++a) {
    const bool same_pair = a / (2 * Run) == (a + Gap) / (2 * Run);
    if (same_pair && (Gap == Run || a / Gap % 2 == 1)) order(items[a], items[a + Gap]);
  }
  if constexpr (Gap > 1) merge_runs<Run, Gap / 2>(items, order);
}

// Sorts items that are a rotation of a rise followed by a fall. `Count` is a power of two.
template <int Count, int Gap = Count / 2, class Item, class Order>
LANEWISE_INLINE void sort_bitonic(Item (&items)[Count], const Order& order) {
  LANEWISE_UNROLL
  for (int a = 0; a < Count - Gap; ++a) {
    if ((a & Gap) == 0) order(items[a], items[a + Gap]);
  }
  if constexpr (Gap > 1) sort_bitonic<Count, Gap / 2>(items, order);
}

}  // namespace lanewise::detail
