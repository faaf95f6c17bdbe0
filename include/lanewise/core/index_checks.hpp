// Checks of indices, ids and buckets. They read the executor's memory, so on the GPU they wait.
#pragma once

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/core/error.hpp"
#include "lanewise/core/numbers.hpp"

namespace lanewise::detail {

template <class Indices>
struct index_is_bad {
  Indices indices;
  size_t limit;

  LANEWISE_INLINE bool operator()(size_t i) const {
    // Compared in its own width, so that a vector holds more of them. A negative one becomes huge.
    using index = wide_t<typename Indices::value_type>;
    constexpr auto most = static_cast<size_t>(std::numeric_limits<index>::max());
    const auto last = static_cast<bits_t<index>>(lesser(limit - 1, most));
    return (limit == 0) | (static_cast<bits_t<index>>(indices[i]) > last);
  }
};

template <class Executor, class Indices>
void check_indices(const Executor& on, const char* call, const char* name, const Indices& indices,
                   size_t limit) {
  const size_t bad = find_first(on, indices.size(), index_is_bad<Indices>{indices, limit});
  if (bad == indices.size()) return;
  refuse(call, name, "[", bad, "] is ", read_item(on, indices, bad),
         ", expected at least 0 and less than ", limit);
}

}  // namespace lanewise::detail
