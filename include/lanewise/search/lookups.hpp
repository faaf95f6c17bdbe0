// A lookup is a question that one search of a table answers: a bound, an as-of match, or a place to
// interpolate. Each has
//
//   threshold_of(query)              what to search for
//   wanted()                         which keys round the rank it needs
//   conclude(table, query, found)    its answer
#pragma once

#include "lanewise/search/mixed_types.hpp"
#include "lanewise/search/options.hpp"
#include "lanewise/search/plain_table.hpp"

namespace lanewise::detail {

// Searches `table_of(j)` for each of `queries`.
template <class Lookup, class TableOf, class Query, class Word, int Count>
LANEWISE_INLINE void search_batch(const Lookup& lookup, const TableOf& table_of,
                                  const Query (&queries)[Count], bracket<Word> (&found)[Count]) {
  using table = std::remove_cvref_t<decltype(table_of(0))>;
  Word bounds[Count];
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) bounds[j] = lookup.threshold_of(queries[j]).word;
  table::find(table_of, bounds, lookup.wanted(), found);
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if (lookup.threshold_of(queries[j]).past_all) {
      found[j] = bracket_at(table_of(j), table_of(j).size(), lookup.wanted());
    }
  }
}

template <class Lookup, class Table, class Query>
LANEWISE_INLINE auto look_up(const Lookup& lookup, const Table& table, Query query) {
  bracket<typename Table::word> found[1];
  const Query queries[1] = {query};
  search_batch(lookup, always{table}, queries, found);
  return lookup.conclude(table, query, found[0]);
}

// The lower bound, or with `upper` the upper one.
template <class Key>
struct bound_lookup {
  bool upper;

  template <class Query>
  [[nodiscard]] LANEWISE_INLINE auto threshold_of(Query query) const {
    return threshold_for<Key>(query, upper);
  }

  [[nodiscard]] LANEWISE_INLINE static sides wanted() { return {}; }

  template <class Table, class Query>
  [[nodiscard]] LANEWISE_INLINE static std::int64_t conclude(const Table& /*table*/,
                                                             Query /*query*/,
                                                             const bracket<word_t<Key>>& found) {
    return static_cast<std::int64_t>(found.rank);
  }
};

template <class Key>
class asof_lookup {
 public:
  LANEWISE_INLINE explicit asof_lookup(const asof_options& options)
      : tolerance_(options.tolerance),
        limited_(options.tolerance.is_limited()),
        backward_(options.direction != direction::forward),
        forward_(options.direction != direction::backward),
        exact_(options.allow_exact_matches) {}

  // Equal keys fall on the side of the rank where the match is sought, if they may match.
  template <class Query>
  [[nodiscard]] LANEWISE_INLINE auto threshold_of(Query query) const {
    return threshold_for<Key>(query, backward_ == exact_);
  }

  // The key after the rank may be a NaN, which must not match.
  [[nodiscard]] LANEWISE_INLINE sides wanted() const {
    return {backward_ && (limited_ || forward_), forward_ && (limited_ || backward_ || real<Key>)};
  }

  // The match's position, or -1.
  template <class Table, class Query>
  [[nodiscard]] LANEWISE_INLINE std::int64_t conclude(const Table& table, Query query,
                                                      const bracket<word_t<Key>>& found) const {
    bracket<word_t<Key>> ahead = found;
    if (backward_ && forward_ && !exact_) ahead = past_equal_keys(table, query, found);

    // Which side matches is a coin toss that a CPU would mispredict, so no test here branches.
    bool back = backward_ & (found.rank > 0);
    const bool forth = forward_ & (ahead.rank < table.size()) & !is_nan_word<Key>(ahead.after);
    bool matches = (back | forth) & !is_nan(query);
    if (limited_ || (backward_ && forward_)) {
      const auto gap_back = gap_between(key_of_tie_word<Key>(found.before), query);
      const auto gap_forth = gap_between(query, key_of_tie_word<Key>(ahead.after));
      back &= !(forth & (gap_forth < gap_back));
      if (limited_) matches &= (back & tolerance_.covers(gap_back)) | (!back & tolerance_.covers(gap_forth));
    }
    const size_t position = ahead.rank - back * (ahead.rank - found.rank + 1);
    return static_cast<std::int64_t>(position) | -static_cast<std::int64_t>(!matches);
  }

 private:
  // From the lower bound to the upper.
  template <class Table, class Query>
  LANEWISE_INLINE static bracket<word_t<Key>> past_equal_keys(const Table& table, Query query,
                                                              const bracket<word_t<Key>>& lower) {
    const auto upper = threshold_for<Key>(query, true);
    if (!upper.past_all && lower.after >= upper.word) return lower;
    const size_t rank = partition_point_near(lower.rank, table.size(), [&](size_t i) {
      return upper.past_all || word_at(table, i) < upper.word;
    });
    return bracket_at(table, rank, {.after = true});
  }

  distance tolerance_;
  bool limited_;
  bool backward_;
  bool forward_;
  bool exact_;
};

}  // namespace lanewise::detail
