// Search on the GPU: picks the kernel, and decides when a plain table deserves an index.
#pragma once

#include <memory>

#include "lanewise/gpu/launch.cuh"
#include "lanewise/search/index_plan.hpp"
#include "lanewise/search/kernels.cuh"

namespace lanewise::detail {

// Below this many queries, copying a table into every block costs more than it saves.
inline constexpr size_limit fewest_staged_queries{size_t{1} << 20, 40};

// A tree of every second key is as fast as a new index, and one of every third as an index by
// knots.
inline constexpr size_t widest_spacing_of_plain_keys = 2;
inline constexpr size_t widest_spacing_beside_knots = 3;

// A block takes about as long to fill a tree as all take to bisect this many queries for each
// byte of it.
inline constexpr size_limit fewest_queries_per_tree_byte{5, 0};

inline constexpr size_t threads_per_multiprocessor = 2048;

template <class Tables, class Queries, class Job>
void launch_in_place(const gpu& on, const Tables& tables, const Queries& queries, const Job& job) {
  using tiles = routed_tiles<Tables, Queries>;
  size_t blocks = divide_up(queries.size(), tiles::per_block);
  if constexpr (!Queries::many_tables) {
    // A second wave of a few blocks takes as long as the first. Two turns of one wave are faster.
    const size_t wave = multiprocessors() * threads_per_multiprocessor / tiles::threads;
    if (blocks > wave && blocks <= 2 * wave) blocks = divide_up(blocks, 2);
  }
  launch(on, search_in_place<Tables, Queries, Job>, {blocks, tiles::threads}, tables, queries, job);
}

// Returns false, having done nothing, if the device has too little shared memory for a block.
template <staging Depth, class Tables, class Queries, class Job>
bool launch_staged(const gpu& on, const Tables& tables, staged_sizes bytes, const Queries& queries,
                   const Job& job) {
  using tiles = staged_tiles<Job>;
  const launch_shape shape{divide_up(queries.size(), tiles::per_block), tiles::threads,
                           bytes.total()};
  return launch_resident(on, search_staged<Depth, Tables, Queries, Job>, shape, tables, bytes,
                         queries, job);
}

template <class Word, class Job>
staging_plan<Word> plan_staging(size_t keys, const Job& job) {
  size_t value_bytes = 0;
  if constexpr (Job::has_value_array) {
    value_bytes = lesser(job.values_read(), keys + 1) * sizeof(job.values()[0]);
  }
  return {keys, value_bytes, most_shared_bytes()};
}

// Searches an index of one table with as much of it staged as fits. Returns false if nothing does.
template <class Word, class Queries, class Job>
bool launch_most_staged(const gpu& on, const index_storage<Word>& index, const Queries& queries,
                        const Job& job) {
  const auto plan = plan_staging<Word>(index.key_count(), job);
  const table_form form = form_of(plan.keys);
  const auto stage_keys = [&](staged_sizes bytes) {
    return launch_staged<staging::keys>(on, index, bytes, queries, job);
  };
  if (index.known_by_knots && plan.samples_every(widest_spacing_beside_knots)) {
    return stage_keys(plan.for_tree());
  }
  if (form == table_form::vast) return false;
  if (form == table_form::sectors) {
    return launch_staged<staging::model>(on, index, plan.for_index(staging::model), queries, job);
  }
  if (plan.fits_near_table()) return stage_keys(plan.for_near_table());
  // A tree beats a directory to keys in the cache, unless its nodes are two banks wide.
  if constexpr (sizeof(Word) == 8) {
    if (form == table_form::compact &&
        launch_staged<staging::directory>(on, index, plan.for_index(staging::directory), queries,
                                          job)) {
      return true;
    }
  }
  return stage_keys(plan.for_tree());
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
    using word = word_t<typename Keys::value_type>;
    const size_t keys = tables.key_count();
    if (count >=
        greater(fewest_staged_queries(), keys * sizeof(word) * fewest_queries_per_tree_byte())) {
      const auto plan = plan_staging<word>(keys, job);
      const bool index_wins =
          plan.fits_near_table() && costs_beside_tree.favour_index(tables, count);
      if (!index_wins && plan.samples_every(widest_spacing_of_plain_keys) &&
          launch_staged<staging::keys>(on, tables, plan.for_tree(), queries, job)) {
        return;
      }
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
