// The values that a job reads at random, of which a block may hold the first in shared memory.
#pragma once

#include "lanewise/core/memory_access.hpp"

namespace lanewise::detail {

template <class Table, class Value>
struct table_with_values : Table {
  const Value* near_values;
  std::uint32_t near_count;
};

// `advanced(values, first)`, for a job that searches `table` and reads `Count` values from there.
template <int Count, class Table, class Values, class Position>
LANEWISE_INLINE auto values_from(const Table& table, const Values& values, Position first) {
  if constexpr (requires { table.near_values; }) {
    // One pointer to either memory: a GPU would wait for each of two reads before the other.
    const bool is_near = first + (Count - 1) < table.near_count;
    return Values{(is_near ? table.near_values : values.items) + first, Count};
  } else {
    return advanced(values, first);
  }
}

}  // namespace lanewise::detail
