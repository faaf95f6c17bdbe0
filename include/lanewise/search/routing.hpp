// Which table each query searches. `table_of(i, guess)` gives query i's table id; `guess` is that
// of a query nearby, or comes from `guess_for`.
#pragma once

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/search/jobs.hpp"

namespace lanewise::detail {

struct to_lone_table {
  [[nodiscard]] LANEWISE_INLINE static size_t guess_for(size_t /*i*/) { return 0; }
  [[nodiscard]] LANEWISE_INLINE static size_t table_of(size_t /*i*/, size_t /*guess*/) { return 0; }
};

template <class Ids>
struct to_table_by_id {
  Ids ids;

  [[nodiscard]] LANEWISE_INLINE static size_t guess_for(size_t /*i*/) { return 0; }

  [[nodiscard]] LANEWISE_INLINE size_t table_of(size_t i, size_t /*guess*/) const {
    return static_cast<size_t>(ids[i]);
  }
};

template <class Layout>
struct to_table_by_segment {
  Layout layout;

  [[nodiscard]] LANEWISE_INLINE size_t guess_for(size_t i) const { return layout.segment_of(i); }

  [[nodiscard]] LANEWISE_INLINE size_t table_of(size_t i, size_t guess) const {
    return layout.segment_of(i, guess);
  }
};

template <class Values, class Router>
struct routed_queries {
  using query_type = wide_t<typename Values::value_type>;
  static constexpr bool many_tables = !std::is_same_v<Router, to_lone_table>;

  Values values;
  Router router;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return values.size(); }

  // Reads a batch; see `answer_batch`. The queries that are not real are 0.
  template <int Stride, int Count>
  LANEWISE_INLINE void load(size_t first, int remaining, query_type (&batch)[Count]) const {
    const auto from = advanced(values, first);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      batch[j] = j * Stride < remaining ? widen(load_once(from, j * Stride)) : 0;
    }
  }
};

// Rows of queries lead to no id out of range, so the rows of keys that they reach have one size.
template <class Router, class Tables, size_t... J>
LANEWISE_INLINE auto tables_of(const Tables& tables, const size_t* ids,
                               std::index_sequence<J...> /*each*/) {
  constexpr bool same_size = std::is_same_v<Router, to_table_by_segment<row_layout>> &&
                             std::is_same_v<decltype(tables.layout), row_layout>;
  using list = table_list<decltype(tables[0]), sizeof...(J), same_size>;
  if constexpr (same_size) {
    return list{{tables.table_in(tables.layout[ids[J]])...}};
  } else {
    return list{{tables[ids[J]]...}};
  }
}

// Loads, routes and answers a batch. Returns the guess for the next.
template <int Stride, int Count, class Tables, class Queries, class Job>
LANEWISE_INLINE size_t answer_routed(const Tables& tables, const Queries& queries, const Job& job,
                                     size_t first, int remaining, size_t guess) {
  typename Queries::query_type batch[Count];
  queries.template load<Stride>(first, remaining, batch);
  if constexpr (Queries::many_tables) {
    size_t ids[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (j * Stride < remaining)
        guess = queries.router.table_of(first + j * size_t{Stride}, guess);
      ids[j] = guess;
    }
    const auto chosen =
        tables_of<decltype(queries.router)>(tables, ids, std::make_index_sequence<Count>{});
    if constexpr (Stride > 1 && requires { queries.router.layout, chosen(0).prefetch(0); }) {
      // Neighbouring lanes share a table that no one has read yet. Fetching all of it at once
      // spares each step of the search its own wait for memory.
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) chosen(j).prefetch(first % Stride);
    }
    answer_batch<Stride>(job, chosen, batch, first, remaining);
  } else {
    answer_batch<Stride>(job, always{tables.lone()}, batch, first, remaining);
  }
  return guess;
}

}  // namespace lanewise::detail
