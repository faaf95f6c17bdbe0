// The folds of `min`, `max`, `argmin` and `argmax`.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/outer/fold.hpp"

namespace lanewise::detail {

// IEEE's `minimum`: a NaN if either is one, and -0.0 of the two zeros.
template <real T>
LANEWISE_INLINE T minimum(T a, T b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4) {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else
#endif
    // The two differ only where neither number is less, and then a set bit must win.
    return bit_cast<T>(bit_cast<bits_t<T>>(lesser(a, b)) | bit_cast<bits_t<T>>(lesser(b, a)));
}

template <class Term, bool Greatest, class Value = wide_t<Term>>
struct extreme_fold : plain_fold<extreme_fold<Term, Greatest, Value>, Value> {
  using result_type = std::conditional_t<std::is_arithmetic_v<Term>, Term, Value>;
  static constexpr bool commutes = true;

  LANEWISE_INLINE static Value identity() {
    using limits = std::numeric_limits<result_type>;
    if constexpr (real<Value>) {
      return Greatest ? -limits::infinity() : limits::infinity();
    } else {
      return Greatest ? limits::lowest() : limits::max();
    }
  }

  LANEWISE_INLINE static Value merge(Value a, Value b) {
    if constexpr (real<Value>) {
      return Greatest ? -minimum(-a, -b) : minimum(a, b);
    } else {
      return Greatest ? greater(a, b) : lesser(a, b);
    }
  }

  // Always the same NaN, whatever bits the merges have left.
  LANEWISE_INLINE static result_type result(Value all) {
    return is_nan(all) ? std::numeric_limits<result_type>::quiet_NaN()
                       : static_cast<result_type>(all);
  }

  template <int Count, class Terms>
  LANEWISE_INLINE static void take(Value& all, const Terms& term, unsigned /*at*/) {
    Value best = widen(term(0));
    LANEWISE_UNROLL
    for (int k = 1; k < Count; ++k) best = merge(best, widen(term(k)));
    all = merge(all, best);
  }
};

// Keeping a position costs three times what keeping the best term does. So this notes only the run
// that holds the best term, and looks through that one run again at the end.
template <class Term, bool Greatest, class Value = wide_t<Term>>
struct locating_fold {
  using values = extreme_fold<Term, Greatest>;
  static constexpr bool commutes = true;
  static constexpr bool locates = true;
  static constexpr unsigned runs_from = 96;
  static constexpr size_t nowhere = ~size_t{0};

  struct running {
    Value best;
    bits_t<Value> note;  // as wide as the value, so that a CPU keeps both in vectors
  };

  struct state {
    Value best;
    size_t position;
  };

  LANEWISE_INLINE static running start(unsigned first) { return {values::identity(), first}; }
  LANEWISE_INLINE static state identity() { return {values::identity(), nowhere}; }

  template <int Count, class Terms>
  LANEWISE_INLINE static void take(running& all, const Terms& term, unsigned at) {
    Value best = widen(term(0));
    LANEWISE_UNROLL
    for (int k = 1; k < Count; ++k) best = values::merge(best, widen(term(k)));
    const bool wins = beats(best, all.best);
    all = {wins ? best : all.best, wins ? (Count == 1 ? at | exact : at) : all.note};
  }

  template <class Strand>
  LANEWISE_INLINE static state close(const running& all, const Strand& terms) {
    auto at = static_cast<unsigned>(all.note);
    if (at >= exact) return {all.best, terms.position + (at - exact)};
    if (at >= terms.size) return identity();
    const unsigned end = lesser(at + run_length * terms.step, terms.size);
    running first = start(at);
    LANEWISE_NO_UNROLL
    for (; at < end; at += terms.step)
      take<1>(first, [&](int /*k*/) { return terms.term(at); }, at);
    return {first.best, terms.position + first.note % exact};
  }

  LANEWISE_INLINE static state merge(const state& a, const state& b) {
    const bool b_wins = b.position < a.position ? !beats(a.best, b.best) : beats(b.best, a.best);
    return {b_wins ? b.best : a.best, b_wins ? b.position : a.position};
  }

 private:
  static constexpr unsigned exact = 1U << 31;  // the note is of one term, not of a run

  // A NaN beats any number, and nothing beats a NaN.
  LANEWISE_INLINE static bool beats(Value term, Value best) {
    // NOLINTNEXTLINE(misc-redundant-expression): false of a NaN
    return !(Greatest ? term <= best : term >= best) & (best == best);
  }
};

}  // namespace lanewise::detail
