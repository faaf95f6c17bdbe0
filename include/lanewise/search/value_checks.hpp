// Checks of the values of keys and ids. They read the executor's memory, so on the GPU they wait.
#pragma once

#include "lanewise/core/index_checks.hpp"
#include "lanewise/core/offset_checks.hpp"
#include "lanewise/search/plain_table.hpp"

namespace lanewise::detail {

// Checks the values that lead from a query to its keys: offsets and ids.
template <class Executor, class Tables, class Router>
void check_routes(const Executor& on, const char* call, const Tables& tables,
                  const Router& router) {
  check_offsets(on, call, "the table", tables.layout, false);
  if constexpr (requires { router.layout; }) {
    check_offsets(on, call, "queries", router.layout, true);
  } else if constexpr (requires { router.ids; }) {
    check_indices(on, call, "table_ids", router.ids, tables.layout.count());
  }
}

template <class Keys, class Layout>
struct key_falls {
  plain_tables<Keys, Layout> tables;

  // Whether key i + 1 lies below key i of the same table.
  LANEWISE_INLINE bool operator()(size_t i) const {
    if (tie_word(tables.keys[i + 1]) >= tie_word(tables.keys[i])) return false;
    const auto table = tables[tables.layout.segment_of(i)];
    return i >= table.offset() && i + 1 < table.offset() + table.size();
  }
};

template <class Layout>
struct segment_ends_after {
  Layout layout;
  size_t position;

  LANEWISE_INLINE bool operator()(size_t id) const {
    return layout[id].begin + layout[id].size > position;
  }
};

template <class Layout>
struct is_place_in_segment {
  Layout layout;
  size_t id;
  size_t position;

  LANEWISE_INLINE bool operator()(size_t place) const {
    return layout[id].begin + place == position;
  }
};

// The offsets must have passed their check.
template <class Executor, class Keys, class Layout>
void check_sorted(const Executor& on, const char* call, const plain_tables<Keys, Layout>& tables) {
  const size_t neighbours = greater(tables.key_count(), 1) - 1;
  const size_t position = find_first(on, neighbours, key_falls<Keys, Layout>{tables}) + 1;
  if (position > neighbours) return;
  if constexpr (std::is_same_v<Layout, whole_layout>) {
    refuse(call, "the table is not sorted: the key at position ", position,
           " is below the one before it");
  } else {
    // Only the executor can read the offsets, so it is asked where that key lies.
    const Layout& layout = tables.layout;
    const size_t id = find_first(on, layout.count(), segment_ends_after<Layout>{layout, position});
    const size_t place =
        find_first(on, position, is_place_in_segment<Layout>{layout, id, position});
    refuse(call, "table ", id, " is not sorted: the key at position ", place, " (", position,
           " among all keys) is below the one before it");
  }
}

}  // namespace lanewise::detail
