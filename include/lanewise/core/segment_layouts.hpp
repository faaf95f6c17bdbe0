// How an array divides into segments, as kernels see it.
//
// A layout has `count()`, `operator[](segment)` and `segment_of(position)`. Whatever the offsets
// hold, every extent lies inside the array.
#pragma once

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/core/numbers.hpp"

namespace lanewise::detail {

struct extent {
  size_t begin;
  size_t size;
};

// An array without segments, as one.
struct whole_layout {
  size_t items;

  [[nodiscard]] LANEWISE_INLINE static size_t count() { return 1; }
  [[nodiscard]] LANEWISE_INLINE size_t longest() const { return items; }
  LANEWISE_INLINE extent operator[](size_t /*segment*/) const { return {0, items}; }
  [[nodiscard]] LANEWISE_INLINE static size_t segment_of(size_t /*position*/) { return 0; }
  void visit(auto& /*visitor*/) const {}
};

struct row_layout {
  size_t rows;
  size_t length;
  divisor by_length;

  [[nodiscard]] LANEWISE_INLINE size_t count() const { return rows; }
  [[nodiscard]] LANEWISE_INLINE size_t longest() const { return length; }
  [[nodiscard]] LANEWISE_INLINE size_t offset(size_t i) const { return i * length; }
  LANEWISE_INLINE extent operator[](size_t segment) const { return {segment * length, length}; }

  [[nodiscard]] LANEWISE_INLINE size_t segment_of(size_t position, size_t /*guess*/ = 0) const {
    return position / by_length;
  }

  void visit(auto& /*visitor*/) const {}
};

template <class Offsets>
struct ragged_layout {
  Offsets offsets;
  size_t items;
  size_t size_bound = items;  // the host cannot read a device's offsets without waiting

  [[nodiscard]] LANEWISE_INLINE size_t count() const { return offsets.size() - 1; }

  [[nodiscard]] LANEWISE_INLINE size_t longest() const { return size_bound; }

  [[nodiscard]] LANEWISE_INLINE size_t offset(size_t i) const { return word_at(i); }

  LANEWISE_INLINE extent operator[](size_t segment) const {
    const auto begin = word_at(segment);
    return {begin, greater(word_at(segment + 1), begin) - begin};
  }

  // The first segment that ends after `position`, or `count()`.
  [[nodiscard]] LANEWISE_INLINE size_t segment_of(size_t position) const {
    return partition_point(size_t{0}, count(), [&](size_t s) { return offset(s + 1) <= position; });
  }

  [[nodiscard]] LANEWISE_INLINE size_t segment_of(size_t position, size_t guess) const {
    return partition_point_near(guess, count(),
                                [&](size_t s) { return offset(s + 1) <= position; });
  }

  void visit(auto& visitor) const { offsets.visit(visitor); }

 private:
  // In the offsets' own width, which halves a GPU's work. A negative one becomes huge.
  [[nodiscard]] LANEWISE_INLINE auto word_at(size_t i) const {
    using word = bits_t<wide_t<typename Offsets::value_type>>;
    return lesser(static_cast<word>(offsets[i]), static_cast<word>(lesser(items, ~word{0})));
  }
};

template <class Layout>
inline constexpr bool is_ragged = false;
template <class Offsets>
inline constexpr bool is_ragged<ragged_layout<Offsets>> = true;

}  // namespace lanewise::detail
