#include "calls/table.hpp"

#include "calls/segments.hpp"

namespace lanewise::python {

table_argument::table_argument(call& in, const char* name, nb::handle value, bool reaches_result) {
  if (nb::isinstance<any_index>(value)) {
    if (!nb::inst_ready(value)) wrong_value(name, " is a SortedIndex that was never built");
    index = nb::inst_ptr<any_index>(value);
    keys = index->keys;
    keys.name = name;
    in.include(keys);
  } else {
    keys = reaches_result ? in.read(name, value) : in.read_keys(name, value);
    keys.require_key();
    keys.require_ndim(1, most_axes);
  }
}

void table_argument::drop_index(call& in) {
  const nb::object parts = std::exchange(index, nullptr)->arguments();
  keys = in.read_keys(keys.name, parts[0]);
  offsets = in.read_optional_indices("offsets", parts[1]);
}

kernels::tables table_argument::tables(call& in, const array& queries, bool is_routed) const {
  if (index != nullptr) {
    index->note_use(in);
    return index->tables;
  }
  const bool is_lone = !is_routed && !offsets && keys.ndim() == 1;
  return tables_in(in, keys, key_type(keys, queries, is_lone), offsets);
}

namespace {

element query_type(element own, element key) {
  if (own == element::time || holds(key, own)) return key;
  if (is_float(own)) return element::float64;
  return own == element::uint64 ? own : element::int64;
}

routed_queries route_by_ids(call& in, const kernels::tables& tables, const array& queries,
                            const array& ids) {
  const axes shape = broadcast(queries.shape, ids.shape, queries.name, ids.name);
  const items flat_ids = in.input_indices(ids.broadcast_to(shape));
  // On the CPU the library checks them too, but knows them only by one name.
  if (in.checks_on_gpu() || (in.checks() && std::string_view(ids.name) != "table_ids")) {
    in.run([&](const auto& on) {
      kernels::check_indices(on, ids.name, flat_ids, tables.layout.count);
    });
  }
  return {{query_items(in, queries.broadcast_to(shape), tables.keys.type), 0, flat_ids}, shape};
}

routed_queries route_by_offsets(call& in, const kernels::tables& tables, const array& queries,
                                const array& offsets) {
  offsets.require_shape({static_cast<int64_t>(tables.layout.count) + 1});
  const segments layout = read_segments(in, offsets, queries, true);
  const items ids = in.scratch(element::int64, queries.size());
  in.run([&](const auto& on) { kernels::segment_ids(on, layout, ids); });
  return {{query_items(in, queries, tables.keys.type), 0, ids}, queries.shape};
}

routed_queries route_by_rows(call& in, const array& keys, const kernels::tables& tables,
                             const array& queries) {
  const int leading = std::max(queries.ndim() - 1, 0);
  const axes batch = keys.shape.before(keys.ndim() - 1);
  const axes joint = broadcast(batch, queries.shape.before(leading),
                               join("the leading axes of ", keys.name).c_str(),
                               join("those of ", queries.name).c_str());
  const axes row = queries.shape.from(leading);
  routed_queries routed{{{}, row.product()}, joint + row};
  routed.flat.values = query_items(in, queries.broadcast_to(routed.shape), tables.keys.type);
  if (joint.product() != tables.layout.count) {
    // A table serves several rows of queries. Repeating its id is cheaper than repeating its keys.
    const array ids = dense_array("", count_up(in, tables.layout.count).data, element::int64,
                                  row.size() == 0 ? batch : batch + axes{1}, in.device());
    routed.flat.ids = in.input_indices(ids.broadcast_to(routed.shape));
  }
  return routed;
}

}  // namespace

element key_type(const array& keys, const array& queries, bool is_lone) {
  const element key = widened(keys.type.kind);
  const element query = query_type(queries.type.kind, key);
  if (query == key || bytes_of(key) == 8 || (is_lone && kernels::has_lone_form(key, query)))
    return key;
  return is_float(key) ? element::float64 : element::int64;
}

items query_items(call& in, const array& queries, element key) {
  return in.input(queries, query_type(queries.type.kind, key));
}

routed_queries route(call& in, const table_argument& table, const kernels::tables& tables,
                     const array& queries, const array& ids, const array& offsets) {
  if (ids && offsets) wrong_value(ids.name, " and ", offsets.name, " are both given, expected one");
  if (ids) return route_by_ids(in, tables, queries, ids);
  if (offsets) return route_by_offsets(in, tables, queries, offsets);
  if (table.is_ragged()) {
    wrong_value(table.keys.name,
                " is an index of many tables, but nothing says which of them each "
                "query searches");
  }
  if (tables.is_divided) return route_by_rows(in, table.keys, tables, queries);
  return {{query_items(in, queries, tables.keys.type), queries.size()}, queries.shape};
}

}  // namespace lanewise::python
