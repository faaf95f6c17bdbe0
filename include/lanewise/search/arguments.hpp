// How a caller gives tables and queries.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/segments.hpp"
#include "lanewise/search/plain_table.hpp"
#include "lanewise/search/routing.hpp"

namespace lanewise {
namespace detail {

template <class Keys, class Segments>
struct tables_description {
  Keys keys;
  Segments segments;
};

template <class Queries, class Ids>
struct by_id_description {
  Queries queries;
  Ids ids;
};

template <class Executor, class Keys>
auto as_numbers(const Keys& keys) {
  auto input = as_input<Executor>(keys);
  static_assert(number<typename decltype(input)::value_type>,
                "lanewise: keys, queries and interpolated values must be integers or floats");
  return input;
}

// A table argument, made ready for the kernels.
template <class Key, class Tables>
struct table_argument {
  using key_type = Key;

  Tables tables;
  bool divided;  // given as lw::tables, so that each query must say which it searches
};

template <class Executor, class Keys>
auto as_tables(const char* /*call*/, const Keys& table) {
  static_assert(
      readable<decltype(bind_to<Executor>(table))>,
      "lanewise: a table must be a sorted input, lw::tables(keys, segments) or a lw::sorted_index");
  auto keys = as_numbers<Executor>(table);
  using tables = plain_tables<decltype(keys), whole_layout>;
  return table_argument<typename tables::key_type, tables>{{keys, {keys.size()}}, false};
}

template <class Executor, class Keys, class Segments>
auto as_tables(const char* call, const tables_description<Keys, Segments>& table) {
  auto keys = as_numbers<Executor>(table.keys);
  auto layout = as_layout<Executor>(call, table.segments, "the table", keys.size());
  using tables = plain_tables<decltype(keys), decltype(layout)>;
  return table_argument<typename tables::key_type, tables>{{keys, layout}, true};
}

template <class Executor, class Queries>
auto as_queries(argument_checks& check, const Queries& queries, size_t /*table_count*/) {
  auto values = as_numbers<Executor>(queries);
  check.input("queries", values);
  return routed_queries<decltype(values), to_lone_table>{values, {}};
}

template <class Executor, class Queries, class Ids>
auto as_queries(argument_checks& check, const by_id_description<Queries, Ids>& queries,
                size_t table_count) {
  auto values = as_queries<Executor>(check, queries.queries, table_count).values;
  auto ids = as_input<Executor>(queries.ids);
  static_assert(index_integer<typename decltype(ids)::value_type>,
                "lanewise::by_id: table ids must be integers");
  check.input("table_ids", ids, values.size());
  return routed_queries<decltype(values), to_table_by_id<decltype(ids)>>{values, {ids}};
}

template <class Executor, class Queries, class Segments>
auto as_queries(argument_checks& check, const segmented_description<Queries, Segments>& queries,
                size_t table_count) {
  auto values = as_queries<Executor>(check, queries.items, table_count).values;
  auto layout = as_layout<Executor>(check.call(), queries.segments, "queries", values.size());
  if (layout.count() != table_count) {
    refuse(check.call(), "queries has ", layout.count(), " segments, expected ", table_count,
           ", one for each table");
  }
  check.input("the offsets of queries", layout);
  return routed_queries<decltype(values), to_table_by_segment<decltype(layout)>>{values, {layout}};
}

}  // namespace detail

/// Many tables in one array: each segment of `keys` is sorted.
template <class Keys, class Segments>
auto tables(const Keys& keys, const Segments& segments) {
  static_assert(detail::is_segments<Segments>,
                "lanewise::tables: segments must be lw::rows or lw::ragged");
  return detail::tables_description<decltype(detail::describe(keys)), Segments>{
      detail::describe(keys), segments};
}

/// Queries of which query i searches table `table_ids[i]`.
template <class Queries, class Ids>
auto by_id(const Queries& queries, const Ids& table_ids) {
  return detail::by_id_description<decltype(detail::describe(queries)),
                                   decltype(detail::describe(table_ids))>{
      detail::describe(queries), detail::describe(table_ids)};
}

}  // namespace lanewise
