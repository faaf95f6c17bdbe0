// The `sum` reducer, and the types in which both back ends add.
#pragma once

#include "lanewise/core/lazy.hpp"

namespace lanewise {

/// Adds. `sum{}` adds integers in 64 bits, and needs a 64-bit output. `sum<T>{}` gives a T, so
/// `sum<std::uint32_t>{}` wraps at 32 bits. A float32 sum is within 1e-6 of the sum of magnitudes.
template <class T = void>
struct sum {};

namespace detail {

// Terms are added into a `run`, at most `run_length` of them, and runs into a `total`.
//
// Integers add unsigned, where wrapping is defined. A float32 run errs by at most 7 roundings,
// 4.2e-7 of its magnitudes, and the total is a double: accurate, at nearly float32's speed.
template <class Asked, class Term, class Output>
struct summation {
  static_assert(number<Term>, "lanewise::sum: the functor must return an integer or a float");

  using natural = std::conditional_t<
      real<Term>, wide_t<Term>,
      std::conditional_t<std::is_unsigned_v<wide_t<Term>>, std::uint64_t, std::int64_t>>;
  using result = std::conditional_t<std::is_void_v<Asked>, stored_t<Output, natural>, Asked>;

  static_assert(index_integer<result> || std::is_same_v<result, float> ||
                    std::is_same_v<result, double>,
                "lanewise::sum: a sum is an integer, a float or a double");
  static_assert(!std::is_void_v<Asked> || real<Term> || (integer<result> && sizeof(result) == 8),
                "lanewise::sum: an integer sum needs a 64-bit integer output; to wrap on purpose, "
                "name the type, as in lw::sum<std::uint32_t>{}");
  static_assert(
      !std::is_void_v<Asked> || real<Term> || converts_without_loss<Term, result>(),
      "lanewise::sum: signed terms need a signed output, and 64-bit unsigned terms an "
      "unsigned one; to convert on purpose, name the type, as in lw::sum<std::uint64_t>{}");
  static_assert(real<result> || integer<Term>,
                "lanewise::sum: floats cannot be summed into an integer");
  static_assert(converts_without_loss<result, stored_t<Output, result>>() &&
                    !(std::is_void_v<Asked> && real<result> && sizeof(result) < sizeof(Term)),
                "lanewise::sum: the output's type cannot hold the type of the sum");

  using total = std::conditional_t<real<result>, double, bits_t<wide_t<result>>>;
  using run = std::conditional_t<std::is_same_v<result, float> && sizeof(Term) <= 4, float, total>;
  static constexpr int run_length = 8;

  LANEWISE_INLINE static run term(const Term& value) { return static_cast<run>(widen(value)); }

  LANEWISE_INLINE static void finish(const Output& out, total sum) {
    store(out, 0, static_cast<result>(sum));
  }
};

// `f` with its arguments exchanged, so that a kernel can give either side either role.
template <class F>
struct flipped {
  F f;

  template <class B, class A>
  LANEWISE_INLINE auto operator()(const B& b, const A& a) const {
    return f(a, b);
  }
};

}  // namespace detail
}  // namespace lanewise
