// How a caller describes segments: `rows`, `ragged` and `by_segment`.
#pragma once

#include "lanewise/core/inputs.hpp"
#include "lanewise/core/segment_layouts.hpp"

namespace lanewise {
namespace detail {

template <class Offsets>
struct ragged_description {
  Offsets offsets;
};

template <class Items, class Segments>
struct segmented_description {
  Items items;
  Segments segments;
};

// The layout of `segments` over the array `name`, which has `items` items.
template <class Executor>
row_layout as_layout(const char* call, const row_layout& segments, const char* name, size_t items) {
  if (segments.rows * segments.length != items) {
    refuse(call, name, " has ", items, " items, expected ", segments.rows * segments.length, " (",
           segments.rows, " rows of ", segments.length, ")");
  }
  return segments;
}

template <class Executor, class Offsets>
auto as_layout(const char* call, const ragged_description<Offsets>& segments, const char* name,
               size_t items) {
  auto offsets = as_input<Executor>(segments.offsets);
  static_assert(index_integer<typename decltype(offsets)::value_type>,
                "lanewise::ragged: offsets must be integers");
  if (offsets.size() == 0) {
    refuse(call, "the offsets of ", name, " have 0 items, expected one more than the segments");
  }
  return ragged_layout<decltype(offsets)>{offsets, items};
}

template <class T>
inline constexpr bool is_segments = std::is_same_v<T, row_layout>;
template <class Offsets>
inline constexpr bool is_segments<ragged_description<Offsets>> = true;

}  // namespace detail

/// `count` segments of `length` items each, which together are the whole array.
inline detail::row_layout rows(std::size_t count, std::size_t length) {
  detail::checked_product("rows", detail::checked_count("rows", "count", count),
                          detail::checked_count("rows", "length", length));
  return {count, length, detail::divisor(length)};
}

/// Segments of any lengths: segment s is the items from `offsets[s]` up to `offsets[s + 1]`.
/// The offsets are integers that never fall, in memory that the executor can reach.
template <class Offsets>
auto ragged(const Offsets& offsets) {
  return detail::ragged_description<decltype(detail::describe(offsets))>{detail::describe(offsets)};
}

/// Items in segments, where segment s belongs to segment s of the call's other argument.
template <class Items, class Segments>
auto by_segment(const Items& items, const Segments& segments) {
  static_assert(detail::is_segments<Segments>,
                "lanewise::by_segment: segments must be lw::rows or lw::ragged");
  return detail::segmented_description<decltype(detail::describe(items)), Segments>{
      detail::describe(items), segments};
}

}  // namespace lanewise
