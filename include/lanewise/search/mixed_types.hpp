// Comparing and subtracting a key and a query of any two types, exactly.
//
// All types here are wide ones: 32- or 64-bit integers, float or double.
#pragma once

#include <limits>
#include <type_traits>

#include "lanewise/core/key_order.hpp"

namespace lanewise::detail {

// `high + low`, for a number that a double alone may not hold.
struct split_double {
  double high;
  double low;
};

template <class T>
LANEWISE_INLINE split_double split(T value) {
  if constexpr (integer<T> && sizeof(T) == 8) {
    const bool fits = value < (T{1} << 53) && (std::is_unsigned_v<T> || value > -(T{1} << 53));
    const T low = fits ? 0 : value & 0x7ff;
    return {static_cast<double>(value - low), static_cast<double>(low)};
  } else {
    return {static_cast<double>(value), 0};
  }
}

// a - b as a double, of which at least one is a float. Its sign is exact, and it is 0 only for
// equal numbers, equal infinities among them.
template <class A, class B>
LANEWISE_INLINE double real_difference(A a, B b) {
  const split_double x = split(a);
  const split_double y = split(b);
  const double high = x.high == y.high ? 0 : x.high - y.high;
  return real<A> && real<B> ? high : high + (x.low - y.low);
}

// An integer type that holds every A and every B.
template <class A, class B>
using joint_integer_t = std::conditional_t<
    std::is_signed_v<A> == std::is_signed_v<B>, std::common_type_t<A, B>,
    std::conditional_t<std::is_same_v<A, std::uint64_t> || std::is_same_v<B, std::uint64_t>, int128,
                       std::int64_t>>;

// The distance from `low` up to `high`: a double if either is a float, else an unsigned integer
// that cannot overflow.
template <class Low, class High>
LANEWISE_INLINE auto gap_between(Low low, High high) {
  if constexpr (real<Low> || real<High>) {
    return real_difference(high, low);
  } else {
    using joint = joint_integer_t<Low, High>;
    using gap = std::conditional_t<sizeof(joint) == 16, uint128, bits_t<joint>>;
    return static_cast<gap>(high) - static_cast<gap>(low);
  }
}

// a - b, rounded once. Neither is NaN.
template <class Real, class A, class B>
LANEWISE_INLINE Real difference(A a, B b) {
  if constexpr (std::is_same_v<Real, A> && std::is_same_v<Real, B>) {
    return a == b ? 0 : a - b;
  } else if constexpr (real<A> || real<B>) {
    return static_cast<Real>(real_difference(a, b));
  } else {
    using joint = joint_integer_t<A, B>;
    return joint{a} < joint{b} ? -static_cast<Real>(gap_between(a, b))
                               : static_cast<Real>(gap_between(b, a));
  }
}

// A Key such that no other lies between it and `query`.
template <class Key, class Query>
LANEWISE_INLINE Key neighbouring_key(Query query) {
  using limits = std::numeric_limits<Key>;
  if constexpr (integer<Key> && integer<Query>) {
    using joint = joint_integer_t<Key, Query>;
    return static_cast<Key>(lesser(greater(joint{query}, limits::min()), limits::max()));
  } else if constexpr (integer<Key>) {
    // The largest key may round up here, but no Query lies between the two.
    if (is_nan(query) || query >= static_cast<Query>(limits::max())) return limits::max();
    return query <= static_cast<Query>(limits::min()) ? limits::min() : static_cast<Key>(query);
  } else {
    return static_cast<Key>(query);
  }
}

// Every search asks one thing: how many keys have a tie word below `word`. `past_all` stands for
// the word after the largest.
template <class Word>
struct threshold {
  Word word;
  bool past_all;
};

// The threshold that counts the keys below `query`, and with `or_equal` those that tie with it too.
template <class Key, class Query>
LANEWISE_INLINE threshold<word_t<Key>> threshold_for(Query query, bool or_equal) {
  const Key key = neighbouring_key<Key>(query);
  bool counts_key = or_equal;
  if constexpr (!std::is_same_v<Key, Query>) {
    const double excess = difference<double>(query, key);
    counts_key = is_nan(query) ? or_equal || integer<Key> : excess > 0 || (excess == 0 && or_equal);
  }
  const word_t<Key> word = tie_word(key);
  const bool past_all = integer<Key> && counts_key && word == ~word_t<Key>{0};
  return {word + (counts_key && !past_all ? 1 : 0), past_all};
}

}  // namespace lanewise::detail
