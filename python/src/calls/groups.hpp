// A table whose rows belong to groups, in any order, as one table for each group.
#pragma once

#include "calls/table.hpp"

namespace lanewise::python {

struct grouped_table {
  kernels::tables tables;
  routed_queries queries;
  items rows;  // for each key of `tables`, its int64 row in the table as given
};

// If the call checks values, this refuses a group that is not sorted.
grouped_table group(call& in, const array& keys, const array& table_groups, const array& queries,
                    const array& query_groups);

}  // namespace lanewise::python
