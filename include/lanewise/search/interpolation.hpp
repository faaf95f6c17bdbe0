// Locating a query between two knots, and the laws that blend their values.
#pragma once

#include <cmath>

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

// `fraction_between` where the width overflows or is infinite. An infinite knot is infinitely far
// from any query but itself.
[[gnu::noinline]] LANEWISE_HOST_DEVICE inline double fraction_of_vast_interval(double low,
                                                                               double query,
                                                                               double high) {
  if (query == low) return 0;
  if (!is_finite(low)) return is_finite(high) ? 1 : 0.5;
  if (!is_finite(high)) return 0;
  return (query / 2 - low / 2) / (high / 2 - low / 2);
}

// How far `query` is from `low` towards the greater `high`: 0 at the one and 1 at the other.
template <class Real, class Key, class Query>
LANEWISE_INLINE Real fraction_between(Key low, Query query, Key high) {
  const Real width = difference<Real>(high, low);
  if (real<Key> && !is_finite(width)) {
    return static_cast<Real>(fraction_of_vast_interval(
        static_cast<double>(low), static_cast<double>(query), static_cast<double>(high)));
  }
  return difference<Real>(query, low) / width;
}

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
    return found.rank < table.size() && !is_nan_word<Key>(found.after);
  }

  template <class Table, class Query, class Real = arithmetic_t<Key, Query>>
  [[nodiscard]] LANEWISE_INLINE static location<Real> conclude(const Table& table, Query query,
                                                               const bracket<word_t<Key>>& found) {
    const bool knot_after = has_knot_after(table, found);
    if (table.size() == 1) return {0, 0};
    if (is_nan(query) || (found.rank == 0 && !knot_after)) return {0, not_a_number<Real>()};
    if (found.rank == 0 || (found.rank == 1 && !knot_after)) return {0, 0};
    if (!knot_after) return {found.rank - 2, 1};
    return {found.rank - 1, fraction_between<Real>(key_of_tie_word<Key>(found.before), query,
                                                   key_of_tie_word<Key>(found.after))};
  }
};

// log(b / a) for positive numbers, given b - a: accurate when they are close, and when far apart.
template <class Real>
LANEWISE_INLINE Real log_ratio(Real a, Real b, Real rise) {
  if (std::fabs(rise) < a / 2) return std::log1p(rise / a);
  const Real log = std::log(b / a);
  return is_finite(log) ? log : std::log(b) - std::log(a);
}

// The fraction in log x, or NaN where that has no meaning.
template <class Real, class Key, class Query>
[[gnu::noinline]] LANEWISE_HOST_DEVICE Real log_fraction_between(Key low, Query query, Key high) {
  if (!(low > 0 && query > 0)) return not_a_number<Real>();
  const auto start = static_cast<Real>(low);
  return log_ratio(start, static_cast<Real>(query), difference<Real>(query, low)) /
         log_ratio(start, static_cast<Real>(high), difference<Real>(high, low));
}

// `blend` where the plain formula overflows or meets an infinity.
template <class Real>
[[gnu::noinline]] LANEWISE_HOST_DEVICE Real blend_extremes(Real low, Real high, Real fraction) {
  if (low == high) return low;
  if (!(fraction >= 0 && fraction <= 1)) return low + fraction * (high - low);
  return is_finite(low) && is_finite(high) ? (1 - fraction) * low + fraction * high : low + high;
}

template <class Real>
LANEWISE_INLINE Real blend(Real low, Real high, Real fraction) {
  const Real value = low + fraction * (high - low);
  return is_finite(value) ? value : blend_extremes(low, high, fraction);
}

// `fraction` is in x, and `law_fraction` in x or log x as the law asks.
template <class Real>
[[gnu::noinline]] LANEWISE_HOST_DEVICE Real blend_by_law(law rule, Real low, Real high,
                                                         Real fraction, Real law_fraction) {
  const bool log_y = rule != law::log_x;
  if (is_nan(law_fraction) || (log_y && !(low > 0 && high > 0))) return blend(low, high, fraction);
  if (!log_y || low == high || !is_finite(low) || !is_finite(high)) {
    return blend(low, high, law_fraction);
  }
  return low * std::exp(law_fraction * log_ratio(low, high, high - low));
}

}  // namespace detail
}  // namespace lanewise
