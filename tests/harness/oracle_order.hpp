// The order of keys, worked out from their values. The library works from their bits, so the two
// share nothing.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "lanewise/core/numbers.hpp"

namespace lanewise::test {

template <class T>
concept half_float = std::is_same_v<T, float16> || std::is_same_v<T, __half>;

template <class T>
concept brain_float = std::is_same_v<T, bfloat16> || std::is_same_v<T, __nv_bfloat16>;

// The bits that a float type stores after its binary point.
template <class T>
inline constexpr int stored_fraction =
    half_float<T> ? 10 : (brain_float<T> ? 7 : std::numeric_limits<T>::digits - 1);

// The key made of the low bytes of `bits`.
template <class T>
T from_bits(std::uint64_t bits) {
  T key;
  std::memcpy(static_cast<void*>(&key), &bits, sizeof(T));
  return key;
}

template <class T>
std::uint64_t bits_of(const T& key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(T));
  return bits;
}

static_assert(std::numeric_limits<long double>::digits >= 64, "every key must convert exactly");

template <class T>
long double value_of(const T& key) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<long double>(key);
  } else {
    constexpr int one = 1 << stored_fraction<T>;
    constexpr int top_exponent = 0x7fff / one;
    const auto bits = static_cast<int>(bits_of(key));
    const int exponent = (bits & 0x7fff) / one;
    const int fraction = bits % one;
    const int significand = exponent == 0 ? 2 * fraction : one + fraction;
    double magnitude = std::ldexp(significand, exponent - top_exponent / 2 - stored_fraction<T>);
    if (exponent == top_exponent) magnitude = fraction == 0 ? INFINITY : NAN;
    return bits >= 0x8000 ? -magnitude : magnitude;
  }
}

// -inf < finite < +inf < NaN, exactly, for keys of any two types. The two zeros tie, as do all
// NaNs.
struct key_less {
  template <class A, class B>
  bool operator()(const A& a, const B& b) const {
    const long double x = value_of(a);
    const long double y = value_of(b);
    return x < y || (std::isnan(y) && !std::isnan(x));
  }
};

}  // namespace lanewise::test
