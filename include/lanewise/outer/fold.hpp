// How both back ends run a reducer.
//
// A fold takes terms into a `running` value, which one thread keeps for one result, and closes that
// into a `state`. States merge.
//
//   start(first)                    the running value of terms that begin at `first`
//   take<Count>(running, term, at)  takes term(0) to term(Count - 1), of which the first is at
//   `at`;
//                                   Count is 1 or `run_length`
//   close(running, strand)          the state of what was taken
//   identity(), merge(earlier, later), result(state)
//   commutes                        whether terms may be taken out of order
#pragma once

#include "lanewise/outer/options.hpp"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

inline constexpr int run_length = 8;

// A running value counts its terms in 31 bits.
inline constexpr size_t longest_strand = size_t{1} << 30;

// The terms among which a running value took its share, for a fold that has to look at some again.
template <class Terms>
struct strand {
  Terms term;  // of any number below `size`
  unsigned size;
  size_t position;    // of term 0
  unsigned step = 1;  // between the terms of a run
};

template <class Terms>
LANEWISE_INLINE strand<Terms> strand_of(const Terms& term, unsigned size, size_t position,
                                        unsigned step = 1) {
  return {term, size, position, step};
}

// For the folds that do not care where a term stands.
template <class Fold, class State>
struct plain_fold {  // NOLINT(bugprone-crtp-constructor-accessibility): folds are aggregates
  using state = State;
  using running = State;
  static constexpr bool locates = false;
  static constexpr unsigned runs_from = run_length;  // fewer terms are best taken one by one

  [[nodiscard]] LANEWISE_INLINE State start(unsigned /*first*/) const {
    return static_cast<const Fold*>(this)->identity();
  }

  template <class Strand>
  LANEWISE_INLINE static State close(const State& all, const Strand& /*terms*/) {
    return all;
  }
};

template <class Combine, class State>
struct own_fold : plain_fold<own_fold<Combine, State>, State> {
  static constexpr bool commutes = false;

  Combine merge;
  State neutral;

  [[nodiscard]] LANEWISE_INLINE State identity() const { return neutral; }
  LANEWISE_INLINE static State result(const State& all) { return all; }

  template <int Count, class Terms>
  LANEWISE_INLINE void take(State& all, const Terms& term, unsigned /*at*/) const {
    LANEWISE_UNROLL
    for (int k = 0; k < Count; ++k) all = merge(all, static_cast<State>(term(k)));
  }
};

// How many of `size` terms to take in whole runs.
template <class Fold>
LANEWISE_INLINE unsigned terms_in_runs(unsigned size) {
  return size < Fold::runs_from ? 0 : size / run_length * run_length;
}

// The state of one row's pairs with some columns, of which the first has `position`.
template <class Fold, class Product>
LANEWISE_INLINE auto fold_row(const Fold& fold, const Product& pairs, size_t row,
                              size_t first_column, unsigned columns, size_t position) {
  const auto item = pairs.a[row];
  const auto others = advanced(pairs.b, first_column);
  const auto term = [&](size_t j) { return pairs.f(item, others[j]); };
  auto all = fold.start(0);
  unsigned j = 0;
  LANEWISE_NO_UNROLL
  for (; j < terms_in_runs<Fold>(columns); j += run_length) {
    fold.template take<run_length>(all, [&](size_t k) { return term(j + k); }, j);
  }
  for (; j < columns; ++j) fold.template take<1>(all, [&](size_t /*k*/) { return term(j); }, j);
  return fold.close(all, strand_of(term, columns, position));
}

// A fold and its output. It leaves a result for each row, or with `Whole` for each segment.
template <class Fold, class Output, bool Whole>
struct reduction {
  using fold_type = Fold;
  using state = typename Fold::state;
  static constexpr bool whole = Whole;

  Fold fold;
  position_output<Output> results;

  // Where a pair stands among the terms of its result. Both numbers count within the segment.
  LANEWISE_INLINE static size_t position(size_t row, size_t column, size_t columns) {
    return Whole ? row * columns + column : column;
  }

  LANEWISE_INLINE void finish(size_t i, const state& all, size_t first_column) const {
    if constexpr (Fold::locates) {
      results.store(i, all.position == Fold::nowhere ? 0 : first_column, all.position);
    } else {
      store(results.out, i, fold.result(all));
    }
  }
};

}  // namespace lanewise::detail
