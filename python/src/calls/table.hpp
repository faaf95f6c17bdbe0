// The `table` of a search, and which of its tables each query goes to.
#pragma once

#include "calls/index.hpp"

namespace lanewise::python {

struct table_argument {
  table_argument(call& in, const char* name, nb::handle value, bool reaches_result = false);

  [[nodiscard]] bool is_ragged() const {
    return index != nullptr ? index->is_ragged : bool{offsets};
  }

  // For what an index cannot do: from here on, this is a copy of its keys.
  void drop_index(call& in);

  // For a call that has started. `is_routed` says that ids or offsets come with the queries.
  [[nodiscard]] kernels::tables tables(call& in, const array& queries, bool is_routed) const;

  array keys;
  array offsets;
  const any_index* index = nullptr;
};

struct routed_queries {
  kernels::queries flat;
  axes shape;  // of the result
};

// The type in which the kernels take plain `keys` beside these queries.
element key_type(const array& keys, const array& queries, bool is_lone);

// The queries in a type that the kernels take beside keys of type `key`, without any rounding.
items query_items(call& in, const array& queries, element key);

// Routes by `ids` or by `offsets`, of which at most one is given. Without either, the table's
// leading axes are broadcast against the queries'.
routed_queries route(call& in, const table_argument& table, const kernels::tables& tables,
                     const array& queries, const array& ids = {}, const array& offsets = {});

}  // namespace lanewise::python
