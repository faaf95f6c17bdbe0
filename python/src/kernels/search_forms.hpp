// The few forms in which tables and queries reach the library.
//
// One general form, many tables and an id for each query, serves every pair of types. The usual
// pairs also get the faster form of a lone table.
#pragma once

#include "kernels/dispatch.hpp"
#include "kernels/search.hpp"
#include "lanewise/search.hpp"

namespace lanewise::python::kernels {

struct offset_of_table {
  segments layout;

  LANEWISE_INLINE int64_t operator()(int64_t table) const {
    return layout.offsets != nullptr ? layout.offsets[table]
                                     : table * static_cast<int64_t>(layout.length);
  }
};

struct id_of_query {
  const void* ids;
  bool are_wide;
  detail::divisor per_table;

  LANEWISE_INLINE int64_t operator()(int64_t query) const {
    if (ids == nullptr) return static_cast<int64_t>(query / per_table);
    return are_wide ? static_cast<const int64_t*>(ids)[query]
                    : static_cast<const int32_t*>(ids)[query];
  }
};

template <class Key>
auto as_many_tables(const tables& table) {
  const auto offsets = map(offset_of_table{table.layout}, iota(table.layout.count + 1));
  return lanewise::tables(table.keys.as<const Key>(), ragged(offsets));
}

template <class Key>
const sorted_index<Key>& index_of(const tables& table) {
  return *static_cast<const sorted_index<Key>*>(table.index);
}

inline bool is_lone(const tables& table, const queries& sought) {
  return !table.is_divided && sought.ids.data == nullptr;
}

// Calls `use(Key{}, Query{})`.
template <class Use>
void with_key_and_query(const tables& table, const queries& sought, const Use& use) {
  with_key(table.keys.type, [&]<class Key>(Key key) {
    if (sought.values.type == table.keys.type) return use(key, key);
    with_type<int64_t, uint64_t, double>(sought.values.type, [&](auto query) { use(key, query); });
  });
}

// Calls `search(table, queries)` for a lone table.
template <class Key, class Query, class Search>
void search_lone(const tables& table, const queries& sought, const Search& search) {
  const auto values = sought.values.as<const Query>();
  if (table.index != nullptr) return search(index_of<Key>(table), values);
  search(table.keys.as<const Key>(), values);
}

// Likewise for any tables, in the general form.
template <class Key, class Query, class Search>
void search_by_id(const tables& table, const queries& sought, const Search& search) {
  const id_of_query id{sought.ids.data, sought.ids.type == element::int64,
                       detail::divisor(sought.per_table)};
  const auto routed = by_id(sought.values.as<const Query>(), map(id, iota(sought.values.count)));
  if (table.index != nullptr) return search(index_of<Key>(table), routed);
  if constexpr (std::is_same_v<Key, Query> || sizeof(Key) == 8) {
    search(as_many_tables<Key>(table), routed);
  } else {
    no_kernel();
  }
}

// Likewise, in the faster of the two forms that exists.
template <class Key, class Query, class Search>
void search_any(const tables& table, const queries& sought, const Search& search) {
  if constexpr (has_lone_form(element_of<Key>(), element_of<Query>())) {
    if (is_lone(table, sought)) return search_lone<Key, Query>(table, sought, search);
  }
  search_by_id<Key, Query>(table, sought, search);
}

}  // namespace lanewise::python::kernels
