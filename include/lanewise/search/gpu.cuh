// Search on the GPU: picks the kernel, and decides when a plain table deserves an index.
#pragma once

#include <memory>

#include "lanewise/gpu/launch.cuh"
#include "lanewise/search/index_plan.hpp"
#include "lanewise/search/kernels.cuh"

namespace lanewise::detail {

// Below this many queries, copying a table into every block costs more than it saves.
inline constexpr size_limit fewest_staged_queries{size_t{1} << 20, 40};

template <class Tables, class Queries, class Job>
void launch_in_place(const gpu& on, const Tables& tables, const Queries& queries, const Job& job) {
  using tiles = routed_tiles<Tables, Queries>;
  launch(on, search_in_place<Tables, Queries, Job>,
         {divide_up(queries.size(), tiles::per_block), tiles::threads}, tables, queries, job);
}

// Returns false, having done nothing, if the device has not `bytes` of shared memory for a block.
template <staging Depth, class Tables, class Queries, class Job>
bool launch_staged(const gpu& on, const Tables& tables, size_t bytes, const Queries& queries,
                   const Job& job) {
  using tiles = staged_tiles<Job>;
  return launch_resident(on, search_staged<Depth, Tables, Queries, Job>,
                         {divide_up(queries.size(), tiles::per_block), tiles::threads, bytes},
                         tables, bytes, queries, job);
}

// Searches an index of one table with as much of it staged as fits. Returns false if nothing does.
template <class Word, class Queries, class Job>
bool launch_most_staged(const gpu& on, const index_storage<Word>& index, const Queries& queries,
                        const Job& job) {
  const size_t keys = index.key_count();
  const auto bytes = [&](staging depth) { return staged_size<Word>(keys, depth); };
  if (form_of(keys) == table_form::vast) return false;
  if (form_of(keys) == table_form::sectors) {
    return launch_staged<staging::model>(on, index, bytes(staging::model), queries, job);
  }
  // With room for the keys alone, their tree beats a directory to keys in the cache, unless its
  // nodes are two banks wide.
  return launch_staged<staging::keys>(on, index, bytes(staging::keys), queries, job) ||
         (sizeof(Word) == 4 &&
          launch_staged<staging::keys>(on, index, tree_bytes<Word>(keys), queries, job)) ||
         launch_staged<staging::directory>(on, index, bytes(staging::directory), queries, job);
}

template <class Word, class Queries, class Job>
void run_search(const gpu& on, const index_storage<Word>& index, const Queries& queries,
                const Job& job) {
  if constexpr (!Queries::many_tables) {
    const bool worth_staging = queries.size() >= fewest_staged_queries();
    if (worth_staging && launch_most_staged(on, index, queries, job)) return;
  }
  launch_in_place(on, index, queries, job);
}

// Rough picoseconds on an H100, against a binary search and against a staged tree. A far step is
// priced for queries in order; random ones cost eight times as much, and gain from an index all the
// more.
inline constexpr search_costs costs_beside_bisection{.to_start_build = 20e6,
                                                     .to_index_key = 20,
                                                     .per_cached_step = 0.7,
                                                     .per_far_step = 1.2,
                                                     .cached_steps = 15,
                                                     .steps_of_index = 5};
inline constexpr search_costs costs_beside_tree{.to_start_build = 20e6,
                                                .to_index_key = 20,
                                                .per_cached_step = 0.4,
                                                .per_far_step = 0,
                                                .cached_steps = 16,
                                                .steps_of_index = 10};

template <class Keys, class Layout, class Queries, class Job>
void run_search(const gpu& on, const plain_tables<Keys, Layout>& tables, const Queries& queries,
                const Job& job) {
  const size_t count = queries.size();
  if constexpr (!Queries::many_tables) {
    const size_t bytes = tree_bytes<word_t<typename Keys::value_type>>(tables.key_count());
    if (count >= fewest_staged_queries() && !costs_beside_tree.favour_index(tables, count) &&
        launch_staged<staging::keys>(on, tables, bytes, queries, job)) {
      return;
    }
  }
  if (costs_beside_bisection.favour_index(tables, count)) {
    const index_plan<Keys, Layout> plan(tables);
    const device_scratch<char> memory(on, plan.bytes());
    const auto index = plan.build(on, memory.data());
    if constexpr (Queries::many_tables) {
      return launch_in_place(on, index, queries, job);
    } else if (launch_most_staged(on, index, queries, job)) {
      return;
    }
  }
  launch_in_place(on, tables, queries, job);
}

// An index outlives the call that builds it, and any stream may be searching it. cudaFree waits for
// them all; a user's own resource takes it back on the stream that built it.
inline std::shared_ptr<char> allocate_index(const gpu& on, size_t bytes) {
  if (on.memory != nullptr) {
    return {static_cast<char*>(on.memory->allocate(bytes, on.stream)),
            [on, bytes](char* memory) { on.memory->deallocate(memory, bytes, on.stream); }};
  }
  char* memory = nullptr;
  check_cuda(cudaMalloc(&memory, bytes), "allocating an index");
  return {memory, [](char* allocated) { cudaFree(allocated); }};
}

}  // namespace lanewise::detail
