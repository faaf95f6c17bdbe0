// A job is all that a bulk call does for a batch of queries: a lookup whose
// `answer<Stride>(table_of, queries, found, first, remaining)` writes the results; see
// `answer_batch`. It does a batch's reading before any of its writing, as a compiler will not move
// a read past a write that might alias it.
//
// With `has_value_array`, a job's `values()` are an array of numbers, of which it reads the
// first `values_read()` at random.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/search/lookups.hpp"
#include "lanewise/search/near_values.hpp"

namespace lanewise::detail {

template <class Output, class T>
inline constexpr bool looks_up_array_of = false;
template <class T, class Output>
inline constexpr bool looks_up_array_of<lookup_output<dense_array<const T>, Output>, T> = true;

// Writes the positions that `Lookup` finds, or the values at them.
template <class Key, class Lookup, class Output, bool ManyTables>
struct position_job : Lookup {
  // The block that searches a staged table, and its threads' batch: as many as their registers
  // hold. As-of keeps three keys a query in them.
  static constexpr unsigned staged_threads =
      sizeof(Key) == 8 && !std::is_same_v<Lookup, bound_lookup<Key>> ? 768 : 1024;
  static constexpr int batch = 4;

  Output out;
  bool global_positions;
  // Whether `out` looks up the table's own keys. The search has those at hand, which spares each
  // query a random read.
  bool finds_keys;

  static constexpr bool can_find_keys = looks_up_array_of<Output, Key>;
  static constexpr bool has_value_array =
      requires(Output lookup) { requires dense_words<decltype(lookup.values)>; };

  [[nodiscard]] LANEWISE_INLINE auto values() const { return out.values; }
  [[nodiscard]] size_t values_read() const { return finds_keys ? 0 : out.values.size(); }

  [[nodiscard]] LANEWISE_INLINE sides wanted() const {
    return Lookup::wanted(can_find_keys && finds_keys);
  }

  template <int Stride, class TableOf, class Query, class Word, int Count>
  LANEWISE_INLINE void answer(const TableOf& table_of, const Query (&queries)[Count],
                              const bracket<Word> (&found)[Count], size_t first,
                              int remaining) const {
    uninitialized<decltype(result(table_of(0), queries[0], found[0])), Count> results;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) results.set(j, result(table_of(j), queries[j], found[j]));
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (j * Stride < remaining) write(first, j * Stride, results[j]);
    }
  }

  template <class Table, class Query, class Word>
  [[nodiscard]] LANEWISE_INLINE auto result(const Table& table, Query query,
                                            const bracket<Word>& found) const {
    const match<Word> local = Lookup::conclude(table, query, found);
    std::int64_t position = local.position;
    if constexpr (ManyTables) {
      if (is_lookup<Output> && static_cast<size_t>(position) >= table.size()) position = -1;
      if (is_lookup<Output> || global_positions) {
        position += position < 0 ? 0 : static_cast<std::int64_t>(table.offset());
      }
    }
    if constexpr (can_find_keys) {
      if (finds_keys && has_one_key<Key>(local.word)) {
        using value = typename Output::found_type;
        return static_cast<size_t>(position) < out.values.size()
                   ? static_cast<value>(key_of_tie_word<Key>(local.word))
                   : out.fill;
      }
    }
    if constexpr (is_lookup<Output>) {
      using value = typename Output::found_type;
      const auto at = static_cast<size_t>(position);
      return at < out.values.size() ? static_cast<value>(values_from<1>(table, out.values, at)[0])
                                    : out.fill;
    } else {
      return static_cast<stored_t<Output, std::int64_t>>(position);
    }
  }

  template <class Result>
  LANEWISE_INLINE void write(size_t first, unsigned j, const Result& value) const {
    if constexpr (is_lookup<Output>) {
      store_once(advanced(out.out, first), j, value);
    } else {
      store_once(advanced(out, first), j, value);
    }
  }
};

// Answers a batch of queries, which are those at `first`, `first + Stride` and so on. Only those
// within `remaining` of `first` are real.
template <int Stride, class Job, class TableOf, class Query, int Count>
LANEWISE_INLINE void answer_batch(const Job& job, const TableOf& table_of,
                                  const Query (&queries)[Count], size_t first, int remaining) {
  bracket<typename std::remove_cvref_t<decltype(table_of(0))>::word> found[Count];
  search_batch(job, table_of, queries, found);
  job.template answer<Stride>(table_of, queries, found, first, remaining);
}

}  // namespace lanewise::detail
