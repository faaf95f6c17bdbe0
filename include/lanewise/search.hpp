// Search in sorted tables: bounds, as-of matches and interpolation.
//
// A `table` is a sorted array, `lw::tables`, or a `sorted_index` of either. Sorted means -inf <
// finite < +inf < NaN, where the zeros tie and so do all NaNs. A plain table is not checked: if it
// is not sorted the answers are wrong, but nothing outside it is read.
//
// `queries` need no order. With many tables they are `lw::by_id` or `lw::by_segment`. Keys and
// queries may be of any two number types, and are compared exactly.
#pragma once

#include "lanewise/core/outputs.hpp"
#include "lanewise/search/interpolation_job.hpp"
#include "lanewise/search/sorted_index.hpp"

namespace lanewise {
namespace detail {

// The table and the queries of one call, checked against each other.
template <class Executor, class Table, class Queries>
class search_call {
  using table_type = decltype(as_tables<Executor>("", std::declval<const Table&>()));
  using queries_type = decltype(as_queries<Executor>(std::declval<argument_checks&>(),
                                                     std::declval<const Queries&>(), 0));

 public:
  using key = wide_t<typename table_type::key_type>;
  using query = typename queries_type::query_type;
  static constexpr bool many_tables = queries_type::many_tables;

  search_call(const Executor& on, const char* call, const Table& table, const Queries& queries)
      : check(on, call),
        on_(on),
        table_(as_tables<Executor>(call, table)),
        queries_(as_queries<Executor>(check, queries, table_.tables.layout.count())) {
    check.input("table", table_.tables);
    if (table_.divided && !many_tables) {
      refuse(call, "queries is a plain array, expected lw::by_id or lw::by_segment for lw::tables");
    }
  }

  [[nodiscard]] const auto& tables() const { return table_.tables; }
  [[nodiscard]] const auto& queries() const { return queries_; }

  template <class Job>
  void run(const Job& job) const {
    if constexpr (std::is_same_v<Executor, cpu>)
      check_routes(on_, check.call(), tables(), queries_.router);
    if (queries_.size() != 0) run_search(on_, tables(), queries_, job);
  }

  // `past_end` says whether a position can be one past a table's last key.
  template <class Lookup, class Output>
  void find_positions(const Lookup& lookup, const Output& out, bool global, bool past_end) {
    static_assert(holds_indices<Output>, "lanewise: positions must be integers");
    const size_t keys = global ? tables().key_count() : tables().layout.longest();
    check.index_output("positions", out, queries_.size(), past_end ? keys : greater(keys, 1) - 1);
    if (table_.divided) check.lookup_like_keys(out, tables().key_count());
    using job = position_job<key, Lookup, Output, many_tables>;
    bool finds_keys = false;
    if constexpr (job::can_find_keys && requires { out.values.items == tables().keys.items; }) {
      finds_keys =
          out.values.items == tables().keys.items && out.values.size() == tables().key_count();
    }
    run(job{lookup, out, global, finds_keys});
  }

  argument_checks check;

 private:
  Executor on_;
  table_type table_;
  queries_type queries_;
};

template <class Executor, class Table, class Queries, class Output>
void find_bounds(const Executor& on, const Table& table, const Queries& queries, Output& positions,
                 search_options options, bool upper) {
  search_call call(on, upper ? "upper_bound" : "lower_bound", table, queries);
  call.find_positions(bound_lookup<typename decltype(call)::key>{upper},
                      as_output<Executor>(positions), options.global_positions, true);
}

}  // namespace detail

/// Writes, for each query, the number of keys in its table that are below it.
template <detail::executor Executor, class Table, class Queries, class Output>
void lower_bound(const Executor& on, const Table& table, const Queries& queries, Output&& positions,
                 search_options options = {}) {
  detail::find_bounds(on, table, queries, positions, options, false);
}

/// Writes, for each query, the number of keys in its table that are at or below it.
template <detail::executor Executor, class Table, class Queries, class Output>
void upper_bound(const Executor& on, const Table& table, const Queries& queries, Output&& positions,
                 search_options options = {}) {
  detail::find_bounds(on, table, queries, positions, options, true);
}

/// Writes, for each query, the position of the key that matches it as in pandas' `merge_asof`, or
/// -1. Backward takes the last of equal keys and forward the first. A NaN matches nothing.
template <detail::executor Executor, class Table, class Queries, class Output>
void asof(const Executor& on, const Table& table, const Queries& queries, Output&& positions,
          const asof_options& options = {}) {
  const auto out = detail::as_output<Executor>(positions);
  static_assert(std::is_signed_v<detail::stored_t<decltype(out), std::int64_t>>,
                "lanewise::asof: no match is -1, so positions must be signed");
  detail::search_call call(on, "asof", table, queries);
  using lookup = detail::asof_lookup<typename decltype(call)::key, typename decltype(call)::query>;
  call.find_positions(lookup(options), out, options.global_positions, false);
}

/// Writes, for each query, `values` interpolated at it as by `numpy.interp`: exact at a key, where
/// the last of equal keys wins, and NaN for a NaN query. NaNs at a table's end are ignored.
///
/// `values` holds `options.columns` numbers for each key, and `out` as many for each query. The
/// arithmetic is float if keys, queries, values and `out` are all floats of at most 32 bits, else
/// double. A table argument without any keys throws; an empty table among others gives NaN.
template <detail::executor Executor, class Table, class Values, class Queries, class Output>
void interpolate(const Executor& on, const Table& table, const Values& values,
                 const Queries& queries, Output&& out, const interpolate_options& options = {}) {
  constexpr const char* name = "interpolate";
  const auto knot_values = detail::as_numbers<Executor>(values);
  const auto output = detail::as_output<Executor>(out);
  using stored = detail::stored_t<decltype(output), float>;
  static_assert(std::is_same_v<stored, float> || std::is_same_v<stored, double>,
                "lanewise::interpolate: the output must be float or double");

  detail::search_call call(on, name, table, queries);
  const std::size_t keys = call.tables().key_count();
  if (options.columns == 0 || options.columns >> 31 != 0) {
    detail::refuse(name, "columns is ", static_cast<std::int64_t>(options.columns),
                   ", expected 1 to 2^31 - 1");
  }
  if (keys == 0 && call.queries().size() != 0) {
    detail::refuse(name, "table has 0 keys, expected 1 or more");
  }
  call.check.input("values", knot_values, detail::checked_product(name, keys, options.columns));
  call.check.output("output", output,
                    detail::checked_product(name, call.queries().size(), options.columns));

  using key = typename decltype(call)::key;
  using value_array = std::remove_const_t<decltype(knot_values)>;
  using query = typename decltype(call)::query;
  using real = detail::arithmetic_t<key, query, typename value_array::value_type, stored>;
  call.run(detail::interpolation_job<key, query, real, value_array, decltype(output),
                                     decltype(call)::many_tables>(knot_values, output, options));
}

}  // namespace lanewise
