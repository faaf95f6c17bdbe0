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

 public:
  // As in `position_job`. Doubles need the registers that a smaller block leaves each thread.
  static constexpr unsigned staged_threads = sizeof(Real) == 4 ? 1024 : 512;
  static constexpr int batch = sizeof(Real) == 4 ? 2 : 4;

  // Holds the first column's values as they were read. Not using them yet lets the reads of a batch
  // overlap.
  struct answer {
    source from;
    size_t row;  // where the low knot's values start
    interval<Key, Query> x;
    Real low;  // or the constant
    Real high;
  };

  interpolation_job(const Values& values, const Output& out, const interpolate_options& options)
      : values_(values),
        out_(out),
        columns_(static_cast<std::uint32_t>(options.columns)),
        left_{options.left.has_value(), static_cast<Real>(options.left.value_or(0))},
        right_{options.right.has_value(), static_cast<Real>(options.right.value_or(0))},
        law_(options.law),
        extrapolate_(options.extrapolate && options.law != law::histogram) {}

  template <class Table>
  [[nodiscard]] LANEWISE_INLINE answer conclude(const Table& table, Query query,
                                                bracket<word> found) const {
    answer place{law_ == law::histogram ? source::one_knot : source::two_knots, 0, {}, 0, 0};
    if (found.rank == 0 || !this->has_knot_after(table, found))
      place = outside(table, query, found);
    place.row = ((ManyTables ? table.offset() : 0) +
                 (static_cast<decltype(table.size())>(found.rank) - 1)) *
                columns_;
    place.x = {key_of_tie_word<Key>(found.before), query, key_of_tie_word<Key>(found.after)};
    read(place, 0);
    return place;
  }

  LANEWISE_INLINE void write(size_t first, unsigned j, answer place) const {
    const step<Real> along = place.x.template from_nearer_knot<Real>();
    if (columns_ == 1) return store(advanced(out_, first), j, value(place, along));
    LANEWISE_NO_UNROLL
    for (std::uint32_t column = 0; column < columns_; ++column) {
      if (column != 0) read(place, column);
      store(out_, (first + j) * columns_ + column, value(place, along));
    }
  }

 private:
  // For a query that no interval holds. Moves `found` to just after the low knot to use, if any.
  template <class Table>
  LANEWISE_INLINE answer outside(const Table& table, Query query, bracket<word>& found) const {
    const auto from = [](source kind, Real constant) { return answer{kind, 0, {}, constant, 0}; };
    const bool below = found.rank == 0;
    const bool has_no_knots = below && !this->has_knot_after(table, found);
    if (below) found.rank = 1;
    if (is_nan(query) || has_no_knots) {
      return from(source::constant, not_a_number<Real>());
    }
    const threshold<word> at_query = threshold_for<Key>(query, false);
    if (!below && !at_query.past_all && found.before == at_query.word) {
      return from(source::one_knot, 0);
    }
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

  LANEWISE_INLINE void read(answer& place, std::uint32_t column) const {
    const auto from = advanced(values_, place.row + column);
    if (place.from != source::constant) place.low = static_cast<Real>(widen(from[0]));
    if (place.from == source::two_knots) place.high = static_cast<Real>(widen(from[columns_]));
  }

  [[nodiscard]] LANEWISE_INLINE Real value(const answer& place, step<Real> along) const {
    const Real line =
        choose(along.from_high, place.high, place.low) + along.fraction * (place.high - place.low);
    const bool is_usual = law_ == law::linear && along.fraction != 0 && is_finite(line);
    if (place.from != source::two_knots) return place.low;
    return is_usual ? line : value_by_law(law_, place.x, place.low, place.high);
  }

  Values values_;
  Output out_;
  std::uint32_t columns_;
  end_rule left_;
  end_rule right_;
  law law_;
  bool extrapolate_;
};

}  // namespace lanewise::detail
