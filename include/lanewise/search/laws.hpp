// How a value runs between two knots, under each law and for any numbers.
#pragma once

#include <cmath>

#include "lanewise/search/interpolation.hpp"

namespace lanewise::detail {

// log(b / a) for positive numbers, given b - a: accurate when they are close, and when far apart.
template <class Real>
[[gnu::noinline]] LANEWISE_HOST_DEVICE Real log_ratio(Real a, Real b, Real rise) {
  if (std::fabs(rise) < a / 2) return std::log1p(rise / a);
  const Real log = std::log(b / a);
  return is_finite(log) ? log : std::log(b) - std::log(a);
}

template <class Real>
LANEWISE_INLINE Real blend(Real low, Real high, Real fraction) {
  if (low == high) return low;
  const Real value = low + fraction * (high - low);
  if (!(fraction >= 0 && fraction <= 1)) return value;
  if (is_finite(value)) return lesser(greater(value, lesser(low, high)), greater(low, high));
  return is_finite(low) && is_finite(high) ? (1 - fraction) * low + fraction * high : low + high;
}

// Out of line, to keep its logarithms from swelling the loop of the linear law.
template <class Real, class Key, class Query>
[[gnu::noinline]] LANEWISE_HOST_DEVICE Real value_by_law(law rule, interval<Key, Query> x, Real low,
                                                         Real high) {
  const Real past_low = difference<Real>(x.query, x.low);
  if (past_low == 0 || is_nan(past_low)) return low;
  const bool log_x = rule == law::log_x || rule == law::log_log;
  const bool log_y = rule == law::log_y || rule == law::log_log;
  const bool has_logs = (!log_x || (x.low > 0 && x.query > 0)) && (!log_y || (low > 0 && high > 0));

  Real fraction = x.template fraction<Real>();
  if (has_logs && log_x) {
    const auto start = static_cast<Real>(x.low);
    fraction = log_ratio(start, static_cast<Real>(x.query), past_low) /
               log_ratio(start, static_cast<Real>(x.high), difference<Real>(x.high, x.low));
  }
  if (has_logs && log_y && low != high && is_finite(low) && is_finite(high)) {
    // The factor alone can overflow where the value does not.
    const Real growth = fraction * log_ratio(low, high, high - low);
    return std::fabs(growth) < 64 ? low * std::exp(growth) : std::exp(std::log(low) + growth);
  }
  return blend(low, high, fraction);
}

}  // namespace lanewise::detail
