// Locating a query between two knots.
#pragma once

#include "lanewise/search/lookups.hpp"

namespace lanewise {

/// Where a query lies: `fraction` of the way from key `interval` to key `interval + 1`.
template <class Real>
struct location {
  std::size_t interval;
  Real fraction;
};

namespace detail {

// Float where all of these are floats of at most 32 bits, else double.
template <class... Numbers>
using arithmetic_t =
    std::conditional_t<(std::is_same_v<wide_t<Numbers>, float> && ...), float, double>;

template <class Real>
LANEWISE_INLINE Real not_a_number() {
  return bit_cast<Real>(static_cast<bits_t<Real>>(infinity_bits<Real> | infinity_bits<Real> >> 1));
}

template <class Real>
LANEWISE_INLINE bool is_finite(Real value) {
  return (bit_cast<bits_t<Real>>(value) & infinity_bits<Real>) != infinity_bits<Real>;
}

// a / b, if 4b is finite. A GPU's own division branches to a slow path, which keeps those of a
// batch from overlapping. This gives NaN instead, for a b that is 0 or denormal.
template <class Real>
LANEWISE_INLINE Real quick_quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  Real inverse;
  if constexpr (sizeof(Real) == 4) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
  } else {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
    const Real error = fma(-b, inverse, Real{1});
    inverse = fma(inverse, fma(error, error, error), inverse);
  }
  const Real rough = a * inverse;
  return fma(fma(-b, rough, a), inverse, rough);
#else
  return a / b;
#endif
}

template <class Real>
struct step {
  bool at_low;
  bool from_high;
  Real fraction;
  Real width;

  // The value this far along a straight line.
  [[nodiscard]] LANEWISE_INLINE Real line(Real low, Real high) const {
    const Real value = choose(from_high, high, low) + fraction * (high - low);
    return at_low ? low : value;
  }

  // False where `line` may have met an overflow, an infinity, a NaN or an interval without width.
  [[nodiscard]] LANEWISE_INLINE bool is_right(Real line) const {
    return is_finite(fraction * (4 * width)) & is_finite(line);
  }
};

// A query and two knots.
template <class Key, class Query>
struct interval {
  Key low;
  Query query;
  Key high;

  // The query's fraction of the width from the nearer knot, which keeps a small value beside a
  // large one accurate. Right unless the width overflows or is infinite, where it is 0 or not
  // finite.
  template <class Real>
  [[nodiscard]] LANEWISE_INLINE step<Real> from_nearer_knot() const {
    const Real past_low = difference<Real>(query, low);
    const Real past_high = difference<Real>(query, high);
    const bool from_high = past_low > -past_high;
    const Real width = difference<Real>(high, low);
    return {past_low == 0, from_high, quick_quotient(choose(from_high, past_high, past_low), width),
            width};
  }

  // How far the query is from `low` towards `high`: 0 at the one and 1 at the other. An infinite
  // knot is infinitely far from any query but itself.
  template <class Real>
  [[nodiscard]] LANEWISE_INLINE Real fraction() const {
    const Real width = difference<Real>(high, low);
    if (integer<Key> || is_finite(width)) return difference<Real>(query, low) / width;
    const auto half = [](auto value) { return static_cast<Real>(value) / 2; };
    if (half(query) == half(low)) return 0;
    if (!is_finite(half(low))) return is_finite(half(high)) ? Real{1} : Real{0.5};
    return is_finite(half(high)) ? (half(query) - half(low)) / (half(high) - half(low)) : 0;
  }
};

// Searches for the interval that starts at the last key at or below the query.
template <class Key>
struct interval_lookup {
  template <class Query>
  [[nodiscard]] LANEWISE_INLINE static auto threshold_of(Query query) {
    return threshold_for<Key>(query, true);
  }

  [[nodiscard]] LANEWISE_INLINE static sides wanted() { return {.before = true, .after = true}; }

  // NaNs at the end of a table are not knots.
  template <class Table>
  [[nodiscard]] LANEWISE_INLINE static bool has_knot_after(const Table& table,
                                                           const bracket<word_t<Key>>& found) {
    return static_cast<decltype(table.size())>(found.rank) < table.size() &&
           !is_nan_word<Key>(found.after);
  }

  template <class Table, class Query, class Real = arithmetic_t<Key, Query>>
  [[nodiscard]] LANEWISE_INLINE static location<Real> conclude(const Table& table, Query query,
                                                               const bracket<word_t<Key>>& found) {
    const bool knot_after = has_knot_after(table, found);
    if (table.size() == 1) return {0, 0};
    if (is_nan(query) || (found.rank == 0 && !knot_after)) return {0, not_a_number<Real>()};
    if (found.rank == 0 || (found.rank == 1 && !knot_after)) return {0, 0};
    if (!knot_after) return {found.rank - 2, 1};
    const interval<Key, Query> x{key_of_tie_word<Key>(found.before), query,
                                 key_of_tie_word<Key>(found.after)};
    return {found.rank - 1, lesser(x.template fraction<Real>(), 1)};
  }
};

}  // namespace detail
}  // namespace lanewise
