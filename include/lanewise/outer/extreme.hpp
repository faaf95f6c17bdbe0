// The folds of `min`, `max`, `argmin` and `argmax`.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/outer/fold.hpp"

namespace lanewise::detail {

// IEEE's `minimum` or `maximum`: a NaN if either is one, and -0.0 is less than 0.0.
template <bool Greatest, real T>
LANEWISE_INLINE T extreme_of(T a, T b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4) {
    if constexpr (Greatest) asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    if constexpr (!Greatest) asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
  } else
#endif
  {
#if __FINITE_MATH_ONLY__  // only integers then tell a NaN
    const sort_order<T> order(Greatest);
    return is_nan(b) | (!is_nan(a) & (order.encode(b) < order.encode(a))) ? b : a;
#else
    if constexpr (Greatest) a = -a, b = -b;
    // The two differ only where neither number is less, and then a set bit must win.
    const T least =
        bit_cast<T>(bit_cast<bits_t<T>>(lesser(a, b)) | bit_cast<bits_t<T>>(lesser(b, a)));
    return Greatest ? -least : least;
#endif
  }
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
      return extreme_of<Greatest>(a, b);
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
  LANEWISE_INLINE static Value best_of(const Terms& term) {
    Value best = widen(term(0));
    LANEWISE_UNROLL
    for (int k = 1; k < Count; ++k) best = merge(best, widen(term(k)));
    return best;
  }

  template <int Count, class Terms>
  LANEWISE_INLINE static void take(Value& all, const Terms& term, unsigned /*at*/) {
    all = merge(all, best_of<Count>(term));
  }
};

// Keeping a position costs three times what keeping the best term does. So this notes only the run
// that holds the best term, and looks through that one run again at the end.
template <class Term, bool Greatest, class Word = word_t<Term>>
struct locating_fold {
  static constexpr bool commutes = true;
  static constexpr bool locates = true;

  // A better term has a higher rank, and a NaN the highest.
  struct running {
    Word rank;
    Word note;  // as wide as the rank, so that a CPU keeps both in vectors
  };

  // The first best term is among the `span` terms from `position` on.
  struct state {
    Word rank;
    unsigned span;
    size_t position;
  };

  LANEWISE_INLINE static running start() { return {0, 0}; }
  LANEWISE_INLINE static state identity() { return {0, 0, ~size_t{0}}; }

  template <int Count, class Terms>
  LANEWISE_INLINE static void take(running& all, const Terms& term, unsigned at) {
    const auto best = extreme_fold<Term, Greatest>::template best_of<Count>(term);
    const Word rank = rank_of(best);
    all.note = choose<Word>(rank > all.rank, Count == 1 ? at | exact : at, all.note);
    all.rank = greater(all.rank, rank);
  }

  LANEWISE_INLINE static state close(const running& all, size_t position, unsigned span) {
    return {all.rank, all.note >= exact ? 1 : span, position + all.note % exact};
  }

  LANEWISE_INLINE static state merge(const state& a, const state& b) {
    const bool b_wins = (b.rank > a.rank) | ((b.rank == a.rank) & (b.position < a.position));
    return {greater(a.rank, b.rank), choose(b_wins, b.span, a.span),
            choose(b_wins, b.position, a.position)};
  }

  // Which of `count` terms is best. It reads a run at a time, so that the reads overlap.
  template <class Terms>
  LANEWISE_INLINE static unsigned first_best(const Terms& term, unsigned count) {
    running all = start();
    LANEWISE_NO_UNROLL
    for (unsigned first = 0; first < count; first += run_length) {
      LANEWISE_UNROLL
      for (unsigned k = 0; k < run_length; ++k) {
        take<1>(all, [&](int /*only*/) { return term(lesser(first + k, count - 1)); }, first + k);
      }
    }
    return all.note % exact;
  }

 private:
  static constexpr unsigned exact = 1U << 31;  // the note is of one term, not of a run

  LANEWISE_INLINE static Word rank_of(wide_t<Term> term) {
#ifdef __CUDA_ARCH__
    // Here adding 0 leaves one zero and one NaN, a positive one, which saves three instructions.
    if constexpr (std::is_same_v<decltype(term), float>) {
      if constexpr (Greatest) asm("add.rn.f32 %0, 0f00000000, %0;" : "+f"(term));
      if constexpr (!Greatest) asm("sub.rn.f32 %0, 0f00000000, %0;" : "+f"(term));
      return bit_cast<Word>(term) ^
             (static_cast<Word>(bit_cast<int>(term) >> 31) | sign_bit<float>);
    } else
#endif
        if constexpr (!Greatest && real<Term>) {
      return tie_word(-term);
    } else {
      return Greatest ? tie_word(term) : ~tie_word(term);
    }
  }
};

}  // namespace lanewise::detail
