// The job of `interpolate`.
#pragma once

#include "lanewise/search/interpolation.hpp"
#include "lanewise/search/jobs.hpp"
#include "lanewise/search/laws.hpp"

namespace lanewise::detail {

template <class Key, class Query, class Real, class Values, class Output, bool ManyTables>
class interpolation_job : public interval_lookup<Key> {
  using word = word_t<Key>;

  enum class source : std::uint8_t { constant, one_knot, two_knots };

  struct end_rule {
    bool is_set;
    Real value;
  };

  // Holds the first column's values as they were read. Not using them yet lets the reads of a batch
  // overlap.
  struct site {
    source from;
    size_t row;  // where the low knot's values start
    interval<Key, Query> x;
    Real low;  // or the constant
    Real high;
  };

 public:
  // As in `position_job`. Doubles need the registers that a smaller block leaves each thread.
  static constexpr unsigned staged_threads = sizeof(Real) == 4 ? 1024 : 512;
  static constexpr int batch = sizeof(Real) == 4 ? 2 : 4;
  static constexpr bool has_value_array = dense_words<Values>;

  interpolation_job(const Values& values, const Output& out, const interpolate_options& options)
      : values_(values),
        out_(out),
        columns_(static_cast<std::uint32_t>(options.columns)),
        left_{options.left.has_value(), static_cast<Real>(options.left.value_or(0))},
        right_{options.right.has_value(), static_cast<Real>(options.right.value_or(0))},
        law_(options.law),
        extrapolate_(options.extrapolate && options.law != law::histogram),
        is_one_line_(options.law == law::linear && options.columns == 1),
        continues_both_ends_(extrapolate_ && !left_.is_set && !right_.is_set) {}

  [[nodiscard]] LANEWISE_INLINE const Values& values() const { return values_; }
  [[nodiscard]] size_t values_read() const { return is_one_line_ ? values_.size() : 0; }

  template <int Stride, class TableOf, int Count>
  LANEWISE_INLINE void answer(const TableOf& table_of, const Query (&queries)[Count],
                              const bracket<word> (&found)[Count], size_t first,
                              int remaining) const {
    constexpr bool is_of_a_warp = Stride > 1;  // a CPU predicts the general path's branches
    if constexpr (is_of_a_warp) {
      if (answer_by_lines<Stride>(table_of, queries, found, first, remaining)) return;
    }
    site places[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) places[j] = site_of(table_of(j), queries[j], found[j]);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (j * Stride < remaining) write(first, j * Stride, places[j]);
    }
  }

 private:
  // The usual batch, in half the instructions: one column of the linear law, in intervals where all
  // stays finite. Returns false, having written nothing, for any other.
  template <int Stride, class TableOf, int Count>
  [[nodiscard]] LANEWISE_INLINE bool answer_by_lines(const TableOf& table_of,
                                                     const Query (&queries)[Count],
                                                     const bracket<word> (&found)[Count],
                                                     size_t first, int remaining) const {
    using position = decltype(table_of(0).size());
    bool usual = is_one_line_;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) usual &= table_of(j).size() > 1;
    if (!usual) return false;

    // A query outside takes the end interval. Its values are asked for before any use of its keys,
    // which may still be on their way.
    const auto high_knot = [&](int j) {
      return greater(lesser(static_cast<position>(found[j].rank), table_of(j).size() - 1), 1);
    };
    const auto is_outside = [&](int j) {
      return static_cast<position>(found[j].rank) != high_knot(j);
    };
    typename Values::value_type ends[Count][2];
    bracket<word> knots[Count];
    bool any_outside = false;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      std::conditional_t<ManyTables, size_t, position> row = high_knot(j) - 1;
      if constexpr (ManyTables) row += table_of(j).offset();
      const auto from = values_from<2>(table_of(j), values_, row);
      ends[j][0] = from[0];
      ends[j][1] = from[1];
      knots[j] = found[j];
      any_outside |= is_outside(j);
    }
    keep_reads_here<Count>();  // not one after each division
    if (any_outside) {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        if (is_outside(j)) knots[j] = bracket_at(table_of(j), high_knot(j), this->wanted());
      }
    }

    Real lines[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const auto along = interval_of(queries[j], knots[j]).template from_nearer_knot<Real>();
      lines[j] = along.line(real_of(ends[j][0]), real_of(ends[j][1]));
      usual &= along.is_right(lines[j]);
    }
    if (!usual) return false;
    if (any_outside && !continues_both_ends_) {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        const bool below = found[j].rank == 0;
        if (!is_outside(j) || (!below && is_at(queries[j], knots[j].after))) continue;
        if (!extrapolate_) lines[j] = real_of(below ? ends[j][0] : ends[j][1]);
        if (below ? left_.is_set : right_.is_set) lines[j] = below ? left_.value : right_.value;
      }
    }
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (j * Stride < remaining) store(advanced(out_, first), j * Stride, lines[j]);
    }
    return true;
  }

  template <class Table>
  [[nodiscard]] LANEWISE_INLINE site site_of(const Table& table, Query query,
                                             bracket<word> found) const {
    site place{law_ == law::histogram ? source::one_knot : source::two_knots, 0, {}, 0, 0};
    if (found.rank == 0 || !this->has_knot_after(table, found))
      place = outside(table, query, found);
    place.row = ((ManyTables ? table.offset() : 0) +
                 (static_cast<decltype(table.size())>(found.rank) - 1)) *
                columns_;
    place.x = interval_of(query, found);
    read(place, 0);
    return place;
  }

  LANEWISE_INLINE void write(size_t first, unsigned j, site place) const {
    const step<Real> along = place.x.template from_nearer_knot<Real>();
    if (columns_ == 1) return store(advanced(out_, first), j, value(place, along));
    LANEWISE_NO_UNROLL
    for (std::uint32_t column = 0; column < columns_; ++column) {
      if (column != 0) read(place, column);
      store(out_, (first + j) * columns_ + column, value(place, along));
    }
  }

  // For a query that no interval holds. Moves `found` to just after the low knot to use, if any.
  template <class Table>
  LANEWISE_INLINE site outside(const Table& table, Query query, bracket<word>& found) const {
    const auto from = [](source kind, Real constant) { return site{kind, 0, {}, constant, 0}; };
    const bool below = found.rank == 0;
    const bool has_no_knots = below && !this->has_knot_after(table, found);
    if (below) found.rank = 1;
    if (is_nan(query) || has_no_knots) {
      return from(source::constant, not_a_number<Real>());
    }
    if (!below && is_at(query, found.before)) return from(source::one_knot, 0);
    if (below ? left_.is_set : right_.is_set)
      return from(source::constant, below ? left_.value : right_.value);
    if (extrapolate_) {
      // An end interval that is missing or has no width has no slope to continue.
      const bracket<word> end = bracket_at(table, below ? 1 : found.rank - 1, this->wanted());
      if (end.rank > 0 && this->has_knot_after(table, end) && end.before != end.after) {
        found = end;
        return from(source::two_knots, 0);
      }
    }
    return from(source::one_knot, 0);
  }

  LANEWISE_INLINE void read(site& place, std::uint32_t column) const {
    const auto from = advanced(values_, place.row + column);
    if (place.from != source::constant) place.low = real_of(from[0]);
    if (place.from == source::two_knots) place.high = real_of(from[columns_]);
  }

  [[nodiscard]] LANEWISE_INLINE Real value(const site& place, step<Real> along) const {
    const Real line = along.line(place.low, place.high);
    const bool is_usual = law_ == law::linear && along.is_right(line);
    if (place.from != source::two_knots) return place.low;
    return is_usual ? line : value_by_law(law_, place.x, place.low, place.high);
  }

  // For a query that is not below `knot`.
  LANEWISE_INLINE static bool is_at(Query query, word knot) {
    const threshold<word> at_query = threshold_for<Key>(query, false);
    return !at_query.past_all && knot == at_query.word;
  }

  LANEWISE_INLINE static Real real_of(typename Values::value_type value) {
    return static_cast<Real>(widen(value));
  }

  LANEWISE_INLINE static interval<Key, Query> interval_of(Query query, const bracket<word>& found) {
    return {key_of_tie_word<Key>(found.before), query, key_of_tie_word<Key>(found.after)};
  }

  Values values_;
  Output out_;
  std::uint32_t columns_;
  end_rule left_;
  end_rule right_;
  law law_;
  bool extrapolate_;
  bool is_one_line_;
  bool continues_both_ends_;
};

}  // namespace lanewise::detail
