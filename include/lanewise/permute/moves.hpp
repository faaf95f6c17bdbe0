// The moves of a gather and a scatter. Each has `read(i)` and `write(i, what_was_read)`, so that a
// back end can have many reads in flight. `target(i)` is the item that it reaches at random, among
// `target_bytes()`; those are 0 unless it lies in a plain array.
#pragma once

#include "lanewise/core/outputs.hpp"

namespace lanewise::detail {

template <class Array, class Index>
const void* address_in(const Array& array, Index index) {
  if constexpr (is_dense<Array>) {
    return array.items + lesser(static_cast<size_t>(index), array.size());
  } else {
    return nullptr;
  }
}

template <class Array>
size_t bytes_in(const Array& array) {
  if constexpr (is_dense<Array>) {
    return array.size() * sizeof(*array.items);
  } else {
    return 0;
  }
}

template <class Indices, class Lookup>
struct gathering {
  Indices indices;
  Lookup lookup;

  LANEWISE_INLINE auto read(size_t i) const {
    return lookup.find(static_cast<std::int64_t>(indices[i]));
  }

  template <class Item>
  LANEWISE_INLINE void write(size_t i, const Item& item) const {
    lookup.out.store(i, item);
  }

  [[nodiscard]] const void* target(size_t i) const { return address_in(lookup.values, indices[i]); }
  [[nodiscard]] size_t target_bytes() const { return bytes_in(lookup.values); }
};

template <class Values, class Indices, class Output>
struct scattering {
  Values values;
  Indices indices;
  size_t limit;
  Output out;

  struct placed {
    size_t index;
    typename Values::value_type value;
  };

  LANEWISE_INLINE placed read(size_t i) const {
    return {static_cast<size_t>(indices[i]), values[i]};
  }

  LANEWISE_INLINE void write(size_t /*i*/, const placed& item) const {
    if (item.index < limit) store(out, item.index, item.value);
  }

  [[nodiscard]] const void* target(size_t i) const { return address_in(out, indices[i]); }
  [[nodiscard]] size_t target_bytes() const { return bytes_in(out); }
};

}  // namespace lanewise::detail
