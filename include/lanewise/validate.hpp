// Checks of values, which GPU calls leave out because they never wait for their stream.
//
// Each throws std::invalid_argument, naming the first bad value. On the GPU each waits for the
// stream, and cannot be captured.
#pragma once

#include "lanewise/search.hpp"

namespace lanewise {
namespace detail {

template <class Executor, class Tables>
void check_sorted_unless_indexed(const Executor& on, const Tables& tables) {
  if constexpr (requires { tables.keys; }) check_sorted(on, "validate", tables);
}

}  // namespace detail

/// Checks that `segments` lie in order inside an array of `items` items.
template <detail::executor Executor, class Segments, detail::index_integer Size>
  requires detail::is_segments<Segments>
void validate(const Executor& on, const Segments& segments, Size items) {
  const std::size_t count =
      detail::checked_count("validate", "items", static_cast<std::size_t>(items));
  const auto layout = detail::as_layout<Executor>("validate", segments, "the array", count);
  detail::argument_checks(on, "validate").input("offsets", layout);
  detail::check_offsets(on, "validate", "the segments", layout, false);
}

/// Checks that each of `indices`, or of the buckets of `partition_by`, lies in [0, `limit`).
template <detail::executor Executor, class Indices, detail::index_integer Size>
  requires(!detail::is_segments<Indices>)
void validate(const Executor& on, const Indices& indices, Size limit) {
  auto input = detail::as_input<Executor>(indices);
  static_assert(detail::integer<typename decltype(input)::value_type>,
                "lanewise::validate: expected segments, or indices that are integers");
  detail::argument_checks(on, "validate").input("indices", input);
  detail::check_indices(
      on, "validate", "indices", input,
      detail::checked_count("validate", "limit", static_cast<std::size_t>(limit)));
}

/// Checks that `table`, or each of `lw::tables`, is sorted, and that its offsets are in order.
template <detail::executor Executor, class Table>
void validate(const Executor& on, const Table& table) {
  const auto tables = detail::as_tables<Executor>("validate", table).tables;
  detail::argument_checks(on, "validate").input("table", tables);
  detail::check_offsets(on, "validate", "the table", tables.layout, false);
  detail::check_sorted_unless_indexed(on, tables);
}

/// Checks `table` likewise, and that the ids or the segments of `queries` fit it.
template <detail::executor Executor, class Table, class Queries>
  requires(!detail::index_integer<Queries>)
void validate(const Executor& on, const Table& table, const Queries& queries) {
  const detail::search_call call(on, "validate", table, queries);
  detail::check_routes(on, "validate", call.tables(), call.queries().router);
  detail::check_sorted_unless_indexed(on, call.tables());
}

}  // namespace lanewise
