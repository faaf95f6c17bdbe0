// Search on the CPU. The header turns a tile of queries into bounds and their ranks into answers;
// between the two, a compiled kernel descends the index.
#pragma once

#include <memory>

#include "lanewise/cpu/scratch.hpp"
#include "lanewise/cpu/threads.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/search/cpu_walk.hpp"
#include "lanewise/search/index_plan.hpp"
#include "lanewise/search/routing.hpp"

namespace lanewise::detail {

// Queries go through each step a tile at a time, so that their cache misses overlap.
inline constexpr size_t search_tile = 128;
inline constexpr int bisection_batch = 16;
inline constexpr size_limit queries_per_task{4096, 50};

// Writes the rank of each of `count` bounds, at most a tile, in the table `ids[j]`, or in the first
// table where `ids` is null. `ranks` has room for a whole tile.
void rank_tile(const index_storage<std::uint32_t>& index, const size_t* ids,
               const std::uint32_t* bounds, size_t count, size_t* ranks);
void rank_tile(const index_storage<std::uint64_t>& index, const size_t* ids,
               const std::uint64_t* bounds, size_t count, size_t* ranks);

template <class Word, class Queries, class Job>
void search_tile_of_index(const index_storage<Word>& index, const Queries& queries, const Job& job,
                          size_t first, size_t count) {
  typename Queries::query_type tile[search_tile];
  Word bounds[search_tile];
  size_t ids[search_tile];
  size_t ranks[search_tile];
  for (size_t j = 0; j < count; ++j) {
    tile[j] = widen(queries.values[first + j]);
    bounds[j] = job.threshold_of(tile[j]).word;
  }
  if constexpr (Queries::many_tables) {
    size_t guess = queries.router.guess_for(first);
    for (size_t j = 0; j < count; ++j) ids[j] = guess = queries.router.table_of(first + j, guess);
  }
  rank_tile(index, Queries::many_tables ? ids : nullptr, bounds, count, ranks);

  const bare_table<Word> lone = index.unopened(0);
  const auto table_of = [&](size_t j) -> bare_table<Word> {
    return Queries::many_tables ? index.unopened(ids[j]) : lone;
  };
  bracket<Word> found[search_tile];
  for (size_t j = 0; j < count; ++j) {
    const size_t rank = job.threshold_of(tile[j]).past_all ? table_of(j).size() : ranks[j];
    found[j] = bracket_at(table_of(j), rank, job.wanted());
  }
  for (size_t j = 0; j < count; ++j) {
    job.template answer<1>(always{table_of(j)}, {tile[j]}, {found[j]}, first + j, 1);
  }
}

template <class Word, class Queries, class Job>
void run_search(const cpu& on, const index_storage<Word>& index, const Queries& queries,
                const Job& job) {
  parallel_for(on, queries.size(), queries_per_task(), [&](size_t begin, size_t end) {
    vectorized([&] {
      for (size_t first = begin; first < end; first += search_tile) {
        search_tile_of_index(index, queries, job, first, lesser(end - first, search_tile));
      }
    });
  });
}

// Rough nanoseconds on one core.
inline constexpr search_costs cpu_search_costs{.to_start_build = 500,
                                               .to_index_key = 12,
                                               .per_cached_step = 0.8,
                                               .per_far_step = 6,
                                               .cached_steps = 18,
                                               .steps_of_index = 4};

template <class Keys, class Layout, class Queries, class Job>
void run_search(const cpu& on, const plain_tables<Keys, Layout>& tables, const Queries& queries,
                const Job& job) {
  if (cpu_search_costs.favour_index(tables, queries.size())) {
    const index_plan<Keys, Layout> plan(tables);
    const host_scratch<char> memory(plan.bytes());
    return run_search(on, plan.build(on, memory.data()), queries, job);
  }
  if constexpr (requires { queries.router.ids; }) {
    if (suits_walk(on, tables, queries)) {
      return parallel_for(on, queries.size(), queries_per_task(), [&](size_t begin, size_t end) {
        vectorized([&] { walk(tables, queries, job, begin, end); });
      });
    }
  }
  parallel_for(on, queries.size(), queries_per_task(), [&](size_t begin, size_t end) {
    vectorized([&] {
      size_t guess = queries.router.guess_for(begin);
      for (size_t first = begin; first < end; first += bisection_batch) {
        const auto remaining = static_cast<int>(end - first);
        guess = answer_routed<1, bisection_batch>(tables, queries, job, first, remaining, guess);
      }
    });
  });
}

inline std::shared_ptr<char> allocate_index(const cpu& /*on*/, size_t bytes) {
  return {static_cast<char*>(allocate_host(bytes, 1, 1)), free_host};
}

}  // namespace lanewise::detail
