#include <cmath>
#include <cstring>

#include "arrays/numpy.hpp"
#include "arrays/options.hpp"
#include "arrays/overlap.hpp"
#include "calls/expose.hpp"
#include "calls/groups.hpp"
#include "calls/times.hpp"
#include "kernels/permute.hpp"

namespace lanewise::python {
namespace {

nb::object finish_search(call& in, const array& result) {
  return result.is_new ? scalar_if_0d(in.finish(result)) : in.finish(result);
}

// An index has been checked when it was built.
kernels::tables sorted_tables(call& in, const table_argument& table, const array& queries,
                              const array& ids) {
  const kernels::tables tables = table.tables(in, queries, bool{ids});
  if (table.index != nullptr || !in.checks()) return tables;
  try {
    in.run([&](const auto& on) { kernels::check_sorted(on, tables); });
  } catch (const std::invalid_argument& error) {
    wrong_value("in ", table.keys.name, ", ", without_call(error.what()));
  }
  return tables;
}

nb::object searchsorted(nb::handle given_table, nb::handle given_queries, nb::handle side,
                        nb::handle table_ids, nb::handle query_offsets, nb::handle global_positions,
                        nb::handle index_dtype, nb::handle given_out, nb::handle check) {
  call in(read_flag("check", check));
  const bool upper = read_word("side", side, {"left", "right"}) == 1;
  const search_options options{read_flag("global_positions", global_positions)};
  table_argument table(in, "table", given_table);
  array queries = in.read_keys("queries", given_queries);
  queries.require_key();
  const array ids = in.read_optional_indices("table_ids", table_ids);
  const array offsets = in.read_optional_indices("query_offsets", query_offsets);
  const array out = in.read_out(given_out);
  require_apart(out, table.keys, queries, ids, offsets);
  const bool are_stored_times =
      align_times(in, table, queries, false) && read_as_stored(table, queries);
  in.start();

  const kernels::tables tables = table.tables(in, queries, ids || offsets);
  const routed_queries sought = route(in, table, tables, queries, ids, offsets);
  const element type = read_index_type(
      index_dtype, out, options.global_positions ? tables.keys.count : tables.layout.length);
  const array result = in.result(out, type, sought.shape);
  const items positions = in.output(result, type);
  if (positions.count != 0) {
    in.run([&](const auto& on) {
      kernels::bounds(on, tables, sought.flat, upper, options, positions);
    });
  }
  if (are_stored_times) {
    const auto place_nats_last = [&]<class Index>(Index last) {
      set_where(sought.flat.values, stored_nat, positions.as<Index>(), last);
    };
    const auto last = static_cast<int64_t>(tables.keys.count);
    type == element::int32 ? place_nats_last(static_cast<int32_t>(last)) : place_nats_last(last);
  }
  return finish_search(in, result);
}

distance read_tolerance(nb::handle value, const dtype& keys) {
  if (value.is_none()) return {};
  if (keys.kind == element::time) return read_time_tolerance(value, keys);
  return std::visit([](auto number) { return distance(number); }, read_number("tolerance", value));
}

nb::object asof(nb::handle given_table, nb::handle given_queries, nb::handle given_direction,
                nb::handle tolerance, nb::handle allow_exact_matches, nb::handle given_table_groups,
                nb::handle given_query_groups, nb::handle given_out, nb::handle check) {
  call in(read_flag("check", check));
  asof_options options;
  options.direction =
      read_choice<direction>("direction", given_direction, {"backward", "forward", "nearest"});
  options.allow_exact_matches = read_flag("allow_exact_matches", allow_exact_matches);
  table_argument table(in, "table", given_table);
  array queries = in.read_keys("queries", given_queries);
  queries.require_key();
  const array table_groups = in.read_optional_indices("table_groups", given_table_groups);
  const array query_groups = in.read_optional_indices("query_groups", given_query_groups);
  const array out = in.read_out(given_out);
  require_apart(out, table.keys, queries, table_groups, query_groups);
  const bool wants_both = table.index == nullptr;
  if (table_groups && !wants_both) {
    wrong_value("table_groups cannot be used with a SortedIndex, whose tables are its groups");
  }
  if (wants_both && bool{table_groups} != bool{query_groups}) {
    wrong_value("only one of table_groups and query_groups is given, expected both");
  }
  const bool measures = !tolerance.is_none() || options.direction == direction::nearest;
  const bool are_times = align_times(in, table, queries, measures);
  options.tolerance = read_tolerance(tolerance, table.keys.type);
  options.global_positions = bool{query_groups};
  in.start();

  grouped_table search;
  if (table_groups) {
    search = group(in, table.keys, table_groups, queries, query_groups);
  } else {
    search.tables = sorted_tables(in, table, queries, query_groups);
    search.queries = route(in, table, search.tables, queries, query_groups);
  }
  const array result = in.result(out, element::int64, search.queries.shape);
  const items matches = in.output(result, element::int64);
  if (matches.count == 0) return finish_search(in, result);

  const bool has_nat =
      are_times && (table.index != nullptr ? table.index->has_nat : holds_nat(search.tables.keys));
  // `out` is written last, once nothing can run out of memory.
  const items positions =
      table_groups || has_nat ? in.scratch(element::int64, matches.count) : matches;
  in.run([&](const auto& on) {
    kernels::asof(on, search.tables, search.queries.flat, options, positions);
  });
  if (are_times) unmatch_nat(in, search.tables, has_nat, search.queries.flat, options, positions);
  if (table_groups) {
    item_bits no_match{};
    std::memset(&no_match, 0xff, sizeof(no_match));
    const items rows{search.rows.data, search.rows.count, element::uint64};
    in.run([&](const auto& on) { kernels::gather(on, rows, 1, positions, no_match, matches); });
  } else if (has_nat) {
    in.transfer(positions.data, matches.data, matches.bytes());
  }
  return finish_search(in, result);
}

std::optional<double> read_end_value(const char* name, nb::handle value) {
  if (value.is_none()) return {};
  return std::visit([](auto number) { return static_cast<double>(number); },
                    read_number(name, value));
}

// NaT knots are ignored, as NaN ones are.
void drop_nat_knots(kernels::tables& tables, items& values, size_t columns) {
  if (!holds_nat(tables.keys)) return;
  if (tables.is_divided) wrong_value("xp holds NaT, which only a lone table of times may");
  const auto keys = tables.keys.as<const int64_t>();
  const size_t real = std::ranges::find(keys, nat) - keys.begin();
  if (real == 0) wrong_value("xp holds only NaT, expected 1 or more times");
  tables.keys.count = tables.layout.length = real;
  values.count = real * columns;
}

nb::object interp(nb::handle x, nb::handle xp, nb::handle fp, nb::handle left, nb::handle right,
                  nb::handle given_law, nb::handle extrapolate, nb::handle table_ids,
                  nb::handle given_out, nb::handle check) {
  call in(read_flag("check", check));
  interpolate_options options{
      read_choice<law>("law", given_law, {"linear", "histogram", "log_x", "log_y", "log_log"}), 1,
      read_end_value("left", left), read_end_value("right", right),
      read_flag("extrapolate", extrapolate)};
  array points = in.read("x", x);
  points.require_key();
  table_argument knots(in, "xp", xp, true);
  const array values = in.read("fp", fp);
  values.require_number();
  const axes columns = values.shape.from(std::min(knots.keys.ndim(), values.ndim()));
  values.require_shape(knots.keys.shape + columns);
  options.columns = columns.product();
  const array ids = in.read_optional_indices("table_ids", table_ids);
  const array out = in.read_out(given_out);
  require_apart(out, points, knots.keys, values, ids);
  if (knots.index != nullptr && knots.index->has_nat) knots.drop_index(in);
  const bool are_times = align_times(in, knots, points, true);
  if (are_times && (options.law == law::log_x || options.law == law::log_log)) {
    wrong_value("law is ", to_text(given_law), ", but x holds times, which have no logarithm");
  }
  in.start();

  const auto is_short = [](const array& given) {
    return is_float(given.type.kind) && given.type.bytes <= 4;
  };
  const element type = is_short(points) && is_short(knots.keys) && is_short(values)
                           ? element::float32
                           : element::float64;
  kernels::tables tables = sorted_tables(in, knots, points, ids);
  const routed_queries sought = route(in, knots, tables, points, ids);
  const array result = in.result(out, type, sought.shape + columns);
  const items to = in.output(result, type);
  if (to.count == 0) return finish_search(in, result);
  if (tables.keys.count == 0) wrong_value("xp is empty, expected 1 or more knots");

  items from = in.input(values, type);
  if (are_times && knots.index == nullptr) drop_nat_knots(tables, from, options.columns);
  in.run([&](const auto& on) { kernels::interpolate(on, tables, from, sought.flat, options, to); });
  if (are_times) set_where(sought.flat.values, nat, to.as<double>(), double{NAN});
  return finish_search(in, result);
}

}  // namespace

void expose_search(nb::module_& module) {
  expose(module, "searchsorted", searchsorted);
  expose(module, "asof", asof);
  expose(module, "interp", interp);
}

}  // namespace lanewise::python
