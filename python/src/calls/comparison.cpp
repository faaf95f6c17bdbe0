// A comparison with a threshold as a range of terms, so that all six share their kernels.
#include <cmath>
#include <limits>

#include "arrays/options.hpp"
#include "calls/operation.hpp"
#include "kernels/narrow_floats.hpp"

namespace lanewise::python {
namespace {

using exact = long double;
static_assert(std::numeric_limits<exact>::digits >= 64);

constexpr exact infinity = std::numeric_limits<exact>::infinity();

// The greatest number of the terms' kind that is below `limit`, or with `or_equal` at most that.
// NaN if there is none.
exact greatest_below(exact limit, bool or_equal, element type) {
  const auto passes = [&](exact value) { return or_equal ? value <= limit : value < limit; };
  const auto among = [&]<class Real>(Real nearest) -> exact {
    if (!passes(nearest)) nearest = std::nextafter(nearest, static_cast<Real>(-infinity));
    return passes(nearest) ? nearest : NAN;
  };
  if (!is_float(type)) return or_equal ? std::floor(limit) : std::ceil(limit) - 1;
  if (type == element::float64) return among(static_cast<double>(limit));
  return among(static_cast<float>(limit));
}

// As in NumPy, a Python number beside floats is first rounded to their type.
exact read_threshold(nb::handle value, element type) {
  const exact given = std::visit([](auto number) { return static_cast<exact>(number); },
                                 read_number("threshold", value));
  if (!is_float(type) || !(PyFloat_CheckExact(value.ptr()) || PyLong_Check(value.ptr())))
    return given;
  const auto single = static_cast<float>(given);
  switch (type) {
    case element::float16: return detail::widen(narrowed<float16>(single));
    case element::bfloat16: return detail::widen(narrowed<bfloat16>(single));
    case element::float32: return single;
    default: return static_cast<double>(given);
  }
}

}  // namespace

kernels::term_range read_comparison(const pair_operation& operation, nb::handle compare,
                                    nb::handle threshold) {
  enum class test : std::uint8_t { less, at_most, equal, unequal, at_least, greater };
  const auto wanted = read_choice<test>("compare", compare, {"<", "<=", "==", "!=", ">=", ">"});
  const element type = operation.result_type;
  const exact limit = read_threshold(threshold, type);

  kernels::term_range range{-infinity, infinity, wanted == test::unequal};
  if (wanted < test::at_least) range.high = greatest_below(limit, wanted != test::less, type);
  if (wanted > test::at_most) range.low = -greatest_below(-limit, wanted != test::greater, type);
  if (is_float(type)) return range;

  // A NaN stays, being the first argument.
  range.low = std::max<exact>(range.low + operation.bias(), 0);
  range.high = std::min<exact>(range.high + operation.bias(), operation.reversal());
  return range.low <= range.high ? range : kernels::term_range{1, 0, range.is_excluded};
}

}  // namespace lanewise::python
