// How both back ends run a reducer.
//
// A fold takes terms into a `running` value, which one thread keeps for one result, and closes that
// into a `state`. States merge.
//
//   start()
//   take<Count>(running, term, at)  takes term(0) to term(Count - 1), of which the first is number
//                                   `at`; Count is 1 or `run_length`
//   close(running, position, span)  the state of what was taken, where term number 0 has `position`
//                                   and each run lies within `span` terms of its `at`
//   identity(), merge(earlier, later), result(state)
//   commutes                        whether terms may be taken out of order
#pragma once

#include "lanewise/outer/options.hpp"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

inline constexpr int run_length = 8;

// A running value counts its terms in 31 bits.
inline constexpr size_t longest_strand = size_t{1} << 30;

// For the folds that do not care where a term stands.
template <class Fold, class State>
struct plain_fold {  // NOLINT(bugprone-crtp-constructor-accessibility): folds are aggregates
  using state = State;
  using running = State;
  static constexpr bool locates = false;

  [[nodiscard]] LANEWISE_INLINE State start() const {
    return static_cast<const Fold*>(this)->identity();
  }

  LANEWISE_INLINE static State close(const State& all, size_t /*position*/, unsigned /*span*/) {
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

  LANEWISE_EITHER_SIDE
  template <int Count, class Terms>
  LANEWISE_INLINE void take(State& all, const Terms& term, unsigned /*at*/) const {
    LANEWISE_UNROLL
    for (int k = 0; k < Count; ++k) all = merge(all, static_cast<State>(term(k)));
  }
};

// How many of `size` terms to take in runs. A fold that locates looks at one run again in the end,
// which pays only from `Least` terms on.
template <class Fold, unsigned Least>
LANEWISE_INLINE unsigned terms_in_runs(unsigned size) {
  return Fold::locates && size < Least ? 0 : size / run_length * run_length;
}

// The state of one row's pairs with some columns, of which the first has `position`.
template <class Fold, class Product>
LANEWISE_INLINE auto fold_row(const Fold& fold, const Product& pairs, size_t row,
                              size_t first_column, unsigned columns, size_t position) {
  const auto item = pairs.a[row];
  const auto others = advanced(pairs.b, first_column);
  const auto term = [&](size_t j) { return pairs.f(item, others[j]); };
  auto all = fold.start();
  unsigned j = 0;
  LANEWISE_NO_UNROLL
  for (; j < terms_in_runs<Fold, 2 * run_length>(columns); j += run_length) {
    fold.template take<run_length>(all, [&](size_t k) { return term(j + k); }, j);
  }
  for (; j < columns; ++j) fold.template take<1>(all, [&](size_t /*k*/) { return term(j); }, j);
  return fold.close(all, position, run_length);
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

  // Writes result `i`, which belongs to the segment of these rows and columns.
  template <class Product>
  LANEWISE_INLINE void finish(const Product& pairs, size_t i, const state& all, size_t first_row,
                              extent columns) const {
    if constexpr (!Fold::locates) {
      store(results.out, i, fold.result(all));
    } else if (all.span == 0 || columns.size == 0) {
      store(results.out, i, std::int64_t{-1});
    } else {
      size_t position = all.position;
      if (all.span > 1) {
        const size_t row = Whole ? position / columns.size : 0;
        const size_t column = position - row * columns.size;
        const auto item = pairs.a[Whole ? first_row + row : i];
        const auto others = advanced(pairs.b, columns.begin + column);
        position += fold.first_best([&](unsigned j) { return pairs.f(item, others[j]); },
                                    static_cast<unsigned>(lesser(columns.size - column, all.span)));
      }
      results.store(i, columns.begin, position);
    }
  }
};

}  // namespace lanewise::detail
