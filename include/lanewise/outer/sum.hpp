// The fold of `sum`.
#pragma once

#include "lanewise/outer/fold.hpp"

namespace lanewise::detail {

// Terms are added into a `run`, and runs into a `total`.
//
// Integers add unsigned, where wrapping is defined. A float32 run errs by at most 7 roundings,
// 4.2e-7 of its magnitudes, and the total is a double: accurate, at nearly float32's speed.
template <class Asked, class Term, class Output>
struct sum_types {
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
};

template <class Result, class Run, class Total>
struct sum_fold : plain_fold<sum_fold<Result, Run, Total>, Total> {
  static constexpr bool commutes = true;

  LANEWISE_INLINE static Total identity() { return 0; }
  LANEWISE_INLINE static Total merge(Total earlier, Total later) { return earlier + later; }
  LANEWISE_INLINE static Result result(Total all) { return static_cast<Result>(all); }

  template <int Count, class Terms>
  LANEWISE_INLINE static void take(Total& all, const Terms& term, unsigned /*at*/) {
    auto run = static_cast<Run>(widen(term(0)));
    LANEWISE_UNROLL
    for (int k = 1; k < Count; ++k) run += static_cast<Run>(widen(term(k)));
    all += run;
  }
};

}  // namespace lanewise::detail
