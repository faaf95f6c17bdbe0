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

template <int Run = 1, int Count, class Item, class Order>
LANEWISE_INLINE void sort_network(Item (&items)[Count], const Order& order) {
  if constexpr (Run < Count) {
    merge_runs<Run>(items, order);
    sort_network<2 * Run>(items, order);
  }
}

// Sorts each run of `Run` items that is a rotation of a rise followed by a fall. Halving needs an
// even run; an odd one takes as many rounds of swapping neighbours as it has items.
template <int Count, int Run = Count, class Item, class Order>
LANEWISE_INLINE void sort_bitonic(Item (&items)[Count], const Order& order) {
  if constexpr (Run % 2 == 0) {
    LANEWISE_UNROLL
    for (int a = 0; a < Count - Run / 2; ++a) {
      if (a % Run < Run / 2) order(items[a], items[a + Run / 2]);
    }
    sort_bitonic<Count, Run / 2>(items, order);
  } else if constexpr (Run > 1) {
    LANEWISE_UNROLL
    for (int round = 0; round < Run; ++round) {
      LANEWISE_UNROLL
      for (int a = 0; a < Count - 1; ++a) {
        if (a % Run != Run - 1 && a % Run % 2 == round % 2) order(items[a], items[a + 1]);
      }
    }
  }
}

}  // namespace lanewise::detail
