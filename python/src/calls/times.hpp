// Searching NumPy's times, which are always on the CPU.
//
// The kernels see them as int64 in one unit, with NaT as the largest. That orders NaT like NaN.
// What is left for this file is that NaT, like NaN, is near nothing.
#pragma once

#include <algorithm>

#include "calls/table.hpp"

namespace lanewise::python {

inline constexpr int64_t nat = INT64_MAX;
inline constexpr int64_t stored_nat = INT64_MIN;

inline bool holds_nat(items times) {
  return std::ranges::find(times.as<const int64_t>(), nat) != times.as<const int64_t>().end();
}

// Dates in months or years, which have no one length, as days.
array in_even_unit(call& in, const array& times);

// Gives keys and queries one unit, and returns true, if either are times. `measures` says whether
// distances matter to the call, and not only the order.
bool align_times(call& in, table_argument& table, array& queries, bool measures);

distance read_time_tolerance(nb::handle value, const dtype& unit);

// Sets the row of `results` of each time that equals `marker`.
template <class T>
void set_where(items times, int64_t marker, std::span<T> results, T value) {
  const size_t columns = results.size() / std::max<size_t>(times.count, 1);
  for (size_t i = 0; i < times.count; ++i) {
    if (times.as<const int64_t>()[i] != marker) continue;
    std::ranges::fill(results.subspan(i * columns, columns), value);
  }
}

// A lone table without NaT is sorted also as the int64 that NumPy stores, and so needs no copy. If
// it is one, this makes both sides int64 and returns true. A NaT query is then `stored_nat`.
bool read_as_stored(table_argument& table, array& queries);

// Corrects the `positions` that `kernels::asof` has found among times.
void unmatch_nat(call& in, const kernels::tables& tables, bool keys_hold_nat,
                 const kernels::queries& sought, const asof_options& options, items positions);

}  // namespace lanewise::python
