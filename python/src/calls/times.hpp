// Searching NumPy's times, which are always on the CPU.
//
// The kernels see them as int64 in one unit, with NaT as the largest. That orders NaT like NaN.
// What is left for this file is that NaT, like NaN, is near nothing.
#pragma once

#include <algorithm>

#include "calls/table.hpp"

namespace lanewise::python {

inline constexpr int64_t nat = INT64_MAX;

inline bool holds_nat(items times) {
  return std::ranges::find(times.as<const int64_t>(), nat) != times.as<const int64_t>().end();
}

// Dates in months or years, which have no one length, as days.
array in_even_unit(call& in, const array& times);

// Gives keys and queries one unit, and returns true, if either are times. `measures` says whether
// distances matter to the call, and not only the order.
bool align_times(call& in, table_argument& table, array& queries, bool measures);

distance read_time_tolerance(nb::handle value, const dtype& unit);

template <class T>
void set_where_nat(items times, std::span<T> results, T value) {
  const size_t columns = results.size() / std::max<size_t>(times.count, 1);
  for (size_t i = 0; i < times.count; ++i) {
    if (times.as<const int64_t>()[i] == nat)
      std::ranges::fill(results.subspan(i * columns, columns), value);
  }
}

// Corrects the `positions` that `kernels::asof` has found among times.
void unmatch_nat(call& in, const kernels::tables& tables, bool keys_hold_nat,
                 const kernels::queries& sought, const asof_options& options, items positions);

}  // namespace lanewise::python
