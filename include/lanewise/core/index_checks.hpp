// Checks of indices, ids and buckets. They read the executor's memory, so on the GPU they wait.
#pragma once

#include "lanewise/core/config.hpp"
#include "lanewise/core/error.hpp"

namespace lanewise::detail {

template <class Indices>
struct index_is_bad {
  Indices indices;
  size_t limit;

  LANEWISE_INLINE bool operator()(size_t i) const {
    return static_cast<size_t>(indices[i]) >= limit;  // a negative one becomes huge
  }
};

template <class Executor, class Indices>
void check_indices(const Executor& on, const char* call, const char* name, const Indices& indices,
                   size_t limit) {
  const size_t bad = find_first(on, indices.size(), index_is_bad<Indices>{indices, limit});
  if (bad == indices.size()) return;
  refuse(call, name, "[", bad, "] is out of range, expected at least 0 and less than ", limit);
}

}  // namespace lanewise::detail
