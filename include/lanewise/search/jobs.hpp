// A job is a lookup that also has `write(i, answer)`: all that a bulk call does for query i.
//
// `conclude` does the reading and `write` the writing. A batch runs all of the one before any of
// the other, as a compiler will not move a read past a write that might alias it.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/search/interpolation.hpp"

namespace lanewise::detail {

// Writes the positions that `Lookup` finds, or the values at them.
template <class Lookup, class Output, bool ManyTables>
struct position_job : Lookup {
  Output out;
  bool global_positions;

  template <class Table, class Query, class Word>
  [[nodiscard]] LANEWISE_INLINE auto conclude(const Table& table, Query query,
                                              const bracket<Word>& found) const {
    std::int64_t position = Lookup::conclude(table, query, found);
    if constexpr (ManyTables) {
      if (is_lookup<Output> && static_cast<size_t>(position) >= table.size()) position = -1;
      if ((is_lookup<Output> || global_positions) && position >= 0) {
        position += static_cast<std::int64_t>(table.offset);
      }
    }
    if constexpr (is_lookup<Output>) {
      return out.find(position);
    } else {
      return static_cast<stored_t<Output, std::int64_t>>(position);
    }
  }

  template <class Answer>
  LANEWISE_INLINE void write(size_t i, const Answer& answer) const {
    if constexpr (is_lookup<Output>) {
      store_once(out.out, i, answer);
    } else {
      store_once(out, i, answer);
    }
  }
};

template <class Key, class Real, class Values, class Output>
class interpolation_job : public interval_lookup<Key> {
  using word = word_t<Key>;

  // What all of a query's columns share.
  struct stencil {
    enum class source : std::uint8_t { constant, one_knot, two_knots };

    source from;
    size_t knot;    // among all tables' keys
    Real fraction;  // or the constant
    Real law_fraction;
  };
  using source = typename stencil::source;

  struct end_rule {
    bool is_set;
    Real value;
  };

 public:
  struct answer {
    stencil place;
    Real first_column;
  };

  interpolation_job(const Values& values, const Output& out, const interpolate_options& options)
      : values_(values),
        out_(out),
        columns_(options.columns),
        left_{options.left.has_value(), static_cast<Real>(options.left.value_or(0))},
        right_{options.right.has_value(), static_cast<Real>(options.right.value_or(0))},
        law_(options.law),
        extrapolate_(options.extrapolate && options.law != law::histogram) {}

  template <class Table, class Query>
  [[nodiscard]] LANEWISE_INLINE answer conclude(const Table& table, Query query,
                                                const bracket<word>& found) const {
    const stencil place = stencil_of(table, query, found);
    return {place, value(place, 0)};
  }

  LANEWISE_INLINE void write(size_t i, const answer& found) const {
    store(out_, i * columns_, found.first_column);
    for (size_t column = 1; column < columns_; ++column) {
      store(out_, i * columns_ + column, value(found.place, column));
    }
  }

 private:
  template <class Table, class Query>
  [[nodiscard]] LANEWISE_INLINE stencil stencil_of(const Table& table, Query query,
                                                   bracket<word> found) const {
    const bool below = found.rank == 0;
    const bool above = !this->has_knot_after(table, found);
    if (is_nan(query) || (below && above)) return {source::constant, 0, not_a_number<Real>(), 0};

    const stencil at_knot{source::one_knot, table.offset + (below ? 0 : found.rank - 1), 0, 0};
    if (!below && found.before == threshold_for<Key>(query, false).word &&
        !threshold_for<Key>(query, false).past_all) {
      return at_knot;
    }
    if (below || above) {
      const end_rule end = below ? left_ : right_;
      if (end.is_set) return {source::constant, 0, end.value, 0};
      if (!extrapolate_) return at_knot;
      // An end interval that is missing or has no width has no slope to continue.
      found = bracket_at(table, below ? 1 : found.rank - 1, this->wanted());
      const bool slopes =
          found.rank > 0 && this->has_knot_after(table, found) && found.before != found.after;
      if (!slopes) return at_knot;
    }
    if (law_ == law::histogram) return at_knot;

    const auto low = key_of_tie_word<Key>(found.before);
    const auto high = key_of_tie_word<Key>(found.after);
    const Real fraction = fraction_between<Real>(low, query, high);
    const bool log_x = law_ == law::log_x || law_ == law::log_log;
    return {source::two_knots, table.offset + found.rank - 1, fraction,
            log_x ? log_fraction_between<Real>(low, query, high) : fraction};
  }

  [[nodiscard]] LANEWISE_INLINE Real value(const stencil& place, size_t column) const {
    if (place.from == source::constant) return place.fraction;
    const size_t at = place.knot * columns_ + column;
    const auto low = static_cast<Real>(widen(values_[at]));
    if (place.from == source::one_knot) return low;
    const auto high = static_cast<Real>(widen(values_[at + columns_]));
    return law_ == law::linear ? blend(low, high, place.fraction)
                               : blend_by_law(law_, low, high, place.fraction, place.law_fraction);
  }

  Values values_;
  Output out_;
  size_t columns_;
  end_rule left_;
  end_rule right_;
  law law_;
  bool extrapolate_;
};

// Answers a batch of queries, which are those at `first`, `first + Stride` and so on. Only those
// within `remaining` of `first` are real.
template <unsigned Stride, class Job, class TableOf, class Query, int Count>
LANEWISE_INLINE void answer_batch(const Job& job, const TableOf& table_of,
                                  const Query (&queries)[Count], size_t first, unsigned remaining) {
  bracket<typename std::remove_cvref_t<decltype(table_of(0))>::word> found[Count];
  search_batch(job, table_of, queries, found);
  uninitialized<decltype(job.conclude(table_of(0), queries[0], found[0])), Count> answers;
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) answers[j] = job.conclude(table_of(j), queries[j], found[j]);
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if (j * Stride < remaining) job.write(first + j * size_t{Stride}, answers[j]);
  }
}

}  // namespace lanewise::detail
