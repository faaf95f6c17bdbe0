// Comparing and subtracting a key and a query of any two types, exactly.
//
// All types here are wide ones: 32- or 64-bit integers, float or double.
#pragma once

#include <limits>
#include <type_traits>

#include "lanewise/core/key_order.hpp"

namespace lanewise::detail {

// a - b as a double, of which at least one is a float. Its sign is exact, and it is 0 only for
// equal numbers, equal infinities among them.
template <class A, class B>
LANEWISE_INLINE double real_difference(A a, B b) {
  const auto x = static_cast<double>(a);
  const auto y = static_cast<double>(b);
  if constexpr ((integer<A> && sizeof(A) == 8) || (integer<B> && sizeof(B) == 8)) {
    // A double may have rounded the integer. That matters only beside a float of about its size,
    // and such a float is a whole number.
    const double size = real<A> ? x : y;
    if (!is_nan(size) && greater(size, -size) >= 0x1p52 && greater(size, -size) < 0x1p66) {
      return static_cast<double>(static_cast<int128>(a) - static_cast<int128>(b));
    }
  }
  return x == y ? 0 : x - y;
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

// a - b, without first rounding either. Neither is NaN; equal infinities give 0 or NaN.
template <class Real, class A, class B>
LANEWISE_INLINE Real difference(A a, B b) {
  if constexpr (std::is_same_v<Real, A> && std::is_same_v<Real, B>) {
    return a - b;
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
  return {word + (counts_key ? 1 : 0), past_all};
}

}  // namespace lanewise::detail
