// A lookup is a question that one search of a table answers: a bound, an as-of match, or a place to
// interpolate. Each has
//
//   threshold_of(query)              what to search for
//   wanted()                         which keys round the rank it needs
//   conclude(table, query, found)    its answer
#pragma once

#include "lanewise/search/mixed_types.hpp"
#include "lanewise/search/options.hpp"
#include "lanewise/search/table.hpp"

namespace lanewise::detail {

// Searches `table_of(j)` for each of `queries`.
template <class Lookup, class TableOf, class Query, class Word, int Count>
LANEWISE_INLINE void search_batch(const Lookup& lookup, const TableOf& table_of,
                                  const Query (&queries)[Count], bracket<Word> (&found)[Count]) {
  using table = std::remove_cvref_t<decltype(table_of(0))>;
  Word bounds[Count];
  unsigned past_all = 0;  // a bit each, so that the queries need not stay in registers
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    bounds[j] = lookup.threshold_of(queries[j]).word;
    past_all |= lookup.threshold_of(queries[j]).past_all ? 1U << j : 0;
  }
  table::find(table_of, bounds, lookup.wanted(), found);
  if (past_all == 0) return;
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if ((past_all >> j & 1) != 0) {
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

// What a bound or an as-of lookup concludes. `word` is the key's at `position`, if there is one and
// the search brought back `wanted(true)`.
template <class Word>
struct match {
  std::int64_t position;
  Word word;
};

// The lower bound, or with `upper` the upper one.
template <class Key>
struct bound_lookup {
  bool upper;

  template <class Query>
  [[nodiscard]] LANEWISE_INLINE auto threshold_of(Query query) const {
    return threshold_for<Key>(query, upper);
  }

  [[nodiscard]] LANEWISE_INLINE static sides wanted(bool with_word = false) {
    return {.after = with_word};
  }

  template <class Table, class Query>
  [[nodiscard]] LANEWISE_INLINE static match<word_t<Key>> conclude(
      const Table& /*table*/, Query /*query*/, const bracket<word_t<Key>>& found) {
    return {static_cast<std::int64_t>(found.rank), found.after};
  }
};

template <class Key, class Query>
class asof_lookup {
  using word = word_t<Key>;
  using gap = decltype(gap_between(Key{}, Query{}));

 public:
  LANEWISE_INLINE explicit asof_lookup(const asof_options& options)
      : tolerance_(options.tolerance.round_down<gap>()),
        backward_(options.direction != direction::forward && options.tolerance.is_valid()),
        forward_(options.direction != direction::backward && options.tolerance.is_valid()),
        counts_equals_(backward_ == options.allow_exact_matches),
        passes_equals_(backward_ && forward_ && !options.allow_exact_matches),
        measures_(options.tolerance.is_limited() || options.direction == direction::nearest) {}

  // Equal keys fall on the side of the rank where the match is sought, if they may match.
  [[nodiscard]] LANEWISE_INLINE auto threshold_of(Query query) const {
    return threshold_for<Key>(query, counts_equals_);
  }

  // The key after the rank may be a NaN, which must not match.
  [[nodiscard]] LANEWISE_INLINE sides wanted(bool with_word = false) const {
    return {backward_ && (measures_ || with_word),
            forward_ && (measures_ || with_word || real<Key>)};
  }

  // The position is -1 for no match. Only the options are branched on: which side matches is a coin
  // toss that a CPU would mispredict.
  template <class Table>
  [[nodiscard]] LANEWISE_INLINE match<word> conclude(const Table& table, Query query,
                                                     const bracket<word>& found) const {
    using position = decltype(table.size());
    position best = static_cast<position>(found.rank) - 1;
    word best_word = found.before;
    bool matches = backward_ & (static_cast<position>(found.rank) > 0);
    gap least = measures_ ? gap_between(key_of_tie_word<Key>(found.before), query) : 0;
    if (forward_) {
      const bracket<word> ahead = passes_equals_ ? past_equal_keys(table, query, found) : found;
      const auto next = static_cast<position>(ahead.rank);
      const gap other = measures_ ? gap_between(query, key_of_tie_word<Key>(ahead.after)) : 0;
      const bool is_nearer =
          (next < table.size()) & !is_nan_word<Key>(ahead.after) & (!matches | (other < least));
      best = choose(is_nearer, next, best);
      best_word = choose(is_nearer, ahead.after, best_word);
      least = choose(is_nearer, other, least);
      matches |= is_nearer;
    }
    matches &= (least <= tolerance_) & !is_nan(query);
    return {choose<std::int64_t>(matches, static_cast<std::int64_t>(best), -1), best_word};
  }

 private:
  // From the lower bound to the upper.
  template <class Table>
  LANEWISE_INLINE static bracket<word> past_equal_keys(const Table& table, Query query,
                                                       const bracket<word>& lower) {
    const auto upper = threshold_for<Key>(query, true);
    if (!upper.past_all && lower.after >= upper.word) return lower;
    // Strides double until one overshoots, and then halve.
    auto rank = static_cast<decltype(table.size())>(lower.rank);
    bool doubling = true;
    LANEWISE_NO_UNROLL
    for (decltype(rank) stride = 1; stride != 0; stride = doubling ? 2 * stride : stride / 2) {
      const bool passes = stride <= table.size() - rank &&
                          (upper.past_all || word_at(table, rank + stride - 1) < upper.word);
      rank += passes ? stride : 0;
      doubling = doubling && passes && 2 * stride != 0;
    }
    return bracket_at(table, rank, {.after = true});
  }

  gap tolerance_;
  bool backward_;
  bool forward_;
  bool counts_equals_;  // whether the rank lies after the keys that equal the query
  bool passes_equals_;  // whether those lie between the two keys to compare
  bool measures_;       // whether distances matter
};

}  // namespace lanewise::detail
