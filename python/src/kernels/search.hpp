// Search, for keys of a `widened` type and queries of that type or of any 64-bit one.
#pragma once

#include <memory>

#include "kernels/items.hpp"
#include "lanewise/search/options.hpp"

namespace lanewise::python::kernels {

// Whether these types have kernels of their own for a lone table, which are the fastest.
constexpr bool has_lone_form(element key, element query) {
  if (key == query) return true;
  if (is_unsigned(key) || is_unsigned(query)) return false;
  return bytes_of(key) == 8 || is_float(key) == is_float(query);
}

// Without that form and without an index, 32-bit keys take only queries of their own type.
struct tables {
  items keys;  // beside an index, only their count and type
  segments layout;
  bool is_divided = false;      // else it is one whole array
  const void* index = nullptr;  // a sorted_index of the keys' type
};

// Query i searches table `ids[i]`, or without ids table `i / per_table`.
struct queries {
  items values;
  size_t per_table = 0;
  items ids;  // int32 or int64
};

struct built_index {
  std::shared_ptr<const void> index;
  size_t bytes = 0;
};

template <class Executor>
built_index build_index(const Executor& on, const tables& table);

// The plain tables of an index: its own offsets, and its keys, which are copied to `keys`. The two
// zeros come back as one, and so do all NaNs.
template <class Executor>
tables read_index(const Executor& on, const tables& table, items keys);

// Throws std::invalid_argument, naming the first key that falls.
template <class Executor>
void check_sorted(const Executor& on, const tables& table);

// The position of that key among all, or their count or more. The tables have offsets.
template <class Executor>
size_t first_falling_key(const Executor& on, const tables& table);

// Sets the int64 `ids[i]` to the segment that holds position i.
template <class Executor>
void segment_ids(const Executor& on, const segments& given, items ids);

// Sets the int64 `ids[i]` to `labels[i]` if that lies in [0, spare_id), else to `spare_id`.
template <class Executor>
void clamp_ids(const Executor& on, items labels, size_t spare_id, items ids);

// `positions` are int32 or int64, and their type must hold every position.
template <class Executor>
void bounds(const Executor& on, const tables& table, const queries& sought, bool upper,
            search_options options, items positions);

// `positions` are int64.
template <class Executor>
void asof(const Executor& on, const tables& table, const queries& sought,
          const asof_options& options, items positions);

// `values` and `out` are float64, or float32 if keys and queries are too.
template <class Executor>
void interpolate(const Executor& on, const tables& table, items values, const queries& sought,
                 const interpolate_options& options, items out);

}  // namespace lanewise::python::kernels
