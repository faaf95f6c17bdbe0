// A job is a lookup that also has `write(first, j, answer)`: all that a bulk call does for query first + j.
//
// `conclude` does the reading and `write` the writing. A batch runs all of the one before any of
// the other, as a compiler will not move a read past a write that might alias it.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/search/lookups.hpp"

namespace lanewise::detail {

#ifndef LW_PT
#define LW_PT 1024
#define LW_PB 4
#define LW_IT 512
#define LW_IB 8
#endif
// Writes the positions that `Lookup` finds, or the values at them.
template <class Lookup, class Output, bool ManyTables>
struct position_job : Lookup {
  static constexpr unsigned staged_threads = LW_PT;
  static constexpr int batch = LW_PB;

  Output out;
  bool global_positions;

  template <class Table, class Query, class Word>
  [[nodiscard]] LANEWISE_INLINE auto conclude(const Table& table, Query query,
                                              const bracket<Word>& found) const {
    std::int64_t position = Lookup::conclude(table, query, found);
    if constexpr (ManyTables) {
      if (is_lookup<Output> && static_cast<size_t>(position) >= table.size()) position = -1;
      if (is_lookup<Output> || global_positions) {
 position += position < 0 ? 0 : static_cast<std::int64_t>(table.offset());
 }
    }
    if constexpr (is_lookup<Output>) {
      return out.find(position);
    } else {
      return static_cast<stored_t<Output, std::int64_t>>(position);
    }
  }

  template <class Answer>
  LANEWISE_INLINE void write(size_t first, unsigned j, const Answer& answer) const {
    if constexpr (is_lookup<Output>) {
      store_once(advanced(out.out, first), j, answer);
    } else {
      store_once(advanced(out, first), j, answer);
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
  uninitialized<decltype(job.conclude(table_of(0), queries[0], found[0])), Count> answers;
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) answers.set(j, job.conclude(table_of(j), queries[j], found[j]));
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if (j * Stride < remaining) job.write(first, j * Stride, answers[j]);
  }
}

}  // namespace lanewise::detail
