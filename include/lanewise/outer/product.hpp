// The pairs of a product, as both back ends see them.
//
// Items of `a` are rows and items of `b` are columns. Pairs are numbered segment by segment, and
// row by row within each. A product without segments has one.
#pragma once

#include "lanewise/core/inputs.hpp"
#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

// `f` with its arguments exchanged.
template <class F>
struct flipped {
  using result = typename F::result;

  F f;

  template <class B, class A>
  LANEWISE_INLINE result operator()(const B& b, const A& a) const {
    return f(a, b);
  }
};

template <class A, class B, class F, class RowLayout, class ColumnLayout>
struct product {
  using row_item = typename A::value_type;
  using column_item = typename B::value_type;
  static constexpr bool batched = !std::is_same_v<RowLayout, whole_layout>;
  // Whether all segments have one shape, which the host then knows.
  static constexpr bool even = !is_ragged<RowLayout> && !is_ragged<ColumnLayout>;

  A a;
  B b;
  F f;
  RowLayout rows;
  ColumnLayout columns;

  [[nodiscard]] LANEWISE_INLINE size_t segments() const { return rows.count(); }

  [[nodiscard]] LANEWISE_INLINE size_t pairs_in(size_t segment) const {
    return rows[segment].size * columns[segment].size;
  }

  // The number of pairs if the product is even, and otherwise a bound on it.
  [[nodiscard]] size_t most_pairs() const {
    const uint128 most = lesser(uint128{a.size()} * columns.longest(),  //
                                uint128{b.size()} * rows.longest());
    return static_cast<size_t>(lesser(most, most_items));
  }

  [[nodiscard]] auto transposed() const {
    return product<B, A, flipped<F>, ColumnLayout, RowLayout>{b, a, {f}, columns, rows};
  }
};

// The term of a pair by its number, for a small product without segments.
template <class Product>
struct numbered_pairs {
  Product pairs;
  divisor by_columns = divisor(pairs.b.size());

  LANEWISE_INLINE auto operator[](size_t number) const {
    const size_t row = number / by_columns;
    return pairs.f(pairs.a[row], pairs.b[number - row * pairs.b.size()]);
  }
};

// What the functor makes of a pair.
template <class Product>
using term_t = typename decltype(Product::f)::result;

// The offsets of an `outer` that was not asked for any, and whose output must then fit.
struct no_offsets : discard_output {};

// Writes where an item stands in its segment, which starts at `begin`. A lookup's values are laid
// out like the items, so it always gets the position in the whole array.
template <class Output>
struct position_output {
  Output out;
  bool global;

  [[nodiscard]] LANEWISE_INLINE size_t origin(size_t begin) const {
    return is_lookup<Output> || global ? begin : 0;
  }

  LANEWISE_INLINE void store(size_t i, size_t begin, size_t local) const {
    detail::store(out, i, static_cast<std::int64_t>(origin(begin) + local));
  }
};

// The outputs of `outer_select`. Either list may be short.
template <class RowOutput, class ColumnOutput, class Count>
struct pair_list {
  position_output<RowOutput> rows;
  position_output<ColumnOutput> columns;
  Count count;

  // How many pairs are of use to either list.
  [[nodiscard]] LANEWISE_INLINE size_t room() const {
    return greater(std::is_same_v<RowOutput, discard_output> ? 0 : room_in(rows.out),
                   std::is_same_v<ColumnOutput, discard_output> ? 0 : room_in(columns.out));
  }

  LANEWISE_INLINE void put(size_t place, size_t first_row, size_t row, size_t first_column,
                           size_t column) const {
    if (place < room_in(rows.out)) rows.store(place, first_row, row);
    if (place < room_in(columns.out)) columns.store(place, first_column, column);
  }

  LANEWISE_INLINE void finish(size_t selected) const {
    store(count, 0, static_cast<std::int64_t>(selected));
  }
};

}  // namespace lanewise::detail
