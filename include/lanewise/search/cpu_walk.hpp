// Queries by id that are in order, as in a join of time series, walk through a few long plain
// tables as in a merge.
#pragma once

#include "lanewise/cpu/threads.hpp"
#include "lanewise/search/plain_table.hpp"

namespace lanewise::detail {

// Each task finds its own start in each table.
inline constexpr size_t most_walked_tables = 256;
// Longer strides miss the cache one after another, where a batch of binary searches overlaps them.
inline constexpr size_t most_walked_keys_per_query = 32;
// A step of the walk is no faster than a binary search of a shorter table.
inline constexpr size_limit fewest_walked_keys_per_table{size_t{1} << 12, 0};

template <class Tables, class Queries>
bool suits_walk(const cpu& on, const Tables& tables, const Queries& queries) {
  if (tables.layout.count() > most_walked_tables ||
      tables.key_count() < tables.layout.count() * fewest_walked_keys_per_table() ||
      tables.key_count() / most_walked_keys_per_query > queries.size()) {
    return false;
  }
  const auto falls = [&](size_t i) {
    return tie_word(queries.values[i + 1]) < tie_word(queries.values[i]);
  };
  // Most queries that are in no order show it at once, without waking any thread.
  const size_t pairs = queries.size() - 1;
  for (size_t i = 0; i < lesser(pairs, 16); ++i) {
    if (falls(i)) return false;
  }
  return find_first(on, pairs, falls) == pairs;
}

// The rank of `bound`, which is at least `low` and usually near it.
template <class Table, class Word>
size_t rank_from(const Table& table, size_t low, Word bound) {
  constexpr size_t window = 128 / sizeof(Word);
  const auto is_below = [&](size_t i) { return word_at(table, i) < bound; };
  if (low + window <= table.size()) {
    Word below = 0;  // as wide as the words, so that the loop vectorises
    for (size_t i = 0; i < window; ++i) below += is_below(low + i) ? 1 : 0;
    if (below < window) return low + below;
  }
  return partition_point_near(low, table.size(), is_below);
}

template <class Tables, class Queries, class Job>
void walk(const Tables& tables, const Queries& queries, const Job& job, size_t begin, size_t end) {
  size_t reached[most_walked_tables] = {};
  for (size_t i = begin; i < end; ++i) {
    const size_t id = queries.router.table_of(i, 0);
    const auto table = tables[id];
    const auto query = widen(queries.values[i]);
    const auto [bound, past_all] = job.threshold_of(query);
    size_t& rank = reached[id % most_walked_tables];
    rank = past_all ? table.size() : rank_from(table, lesser(rank, table.size()), bound);
    job.template answer<1>(always{table}, {query}, {bracket_at(table, rank, job.wanted())}, i, 1);
  }
}

}  // namespace lanewise::detail
