// Search on the GPU: picks the kernel, and decides when a plain table deserves an index.
#pragma once

#include <memory>
#include <optional>

#include "lanewise/gpu/launch.cuh"
#include "lanewise/search/index_plan.hpp"
#include "lanewise/search/kernels.cuh"

namespace lanewise::detail {

// Below this many queries, copying a table into every block costs more than it saves. A plain table
// has more steps to save, above all where its keys are one bank wide.
inline constexpr size_limit fewest_staged_queries{size_t{1} << 20, 40};
template <class Word>
inline constexpr size_limit fewest_sampled_queries{sizeof(Word) << 17, 40};

// A tree of every second key is as fast as a new index, and one of every third as an index by
// knots.
inline constexpr size_t widest_spacing_of_plain_keys = 2;
inline constexpr size_t widest_spacing_beside_knots = 3;

// A tree of all the keys repays its filling from this many queries for each byte of them.
inline constexpr size_limit fewest_queries_per_tree_byte{8, 0};

// Each sample of a sparse tree costs every block a sector. More are no faster.
inline constexpr size_t samples_of_sparse_tree = 2047;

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
  // Smaller blocks, where they fill every multiprocessor for the same number of turns.
  const size_t share = divide_up(queries.size(), multiprocessors() * tiles::per_warp);
  const size_t warps = divide_up(share, divide_up(share, tiles::threads / warp_size));
  const auto threads = static_cast<unsigned>(greater(warps * warp_size, tiles::per_warp));
  const launch_shape shape{divide_up(queries.size(), threads * tiles::batch), threads,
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
  if (index.known_model == model_kind::knots && plan.samples_every(widest_spacing_beside_knots)) {
    return stage_keys(plan.for_tree());
  }
  if (form == table_form::vast) return false;
  if (form == table_form::sectors) {
    return launch_staged<staging::model>(on, index, plan.for_model(index.known_model), queries,
                                         job);
  }
  if (plan.fits_near_table()) return stage_keys(plan.for_near_table());
  // A tree beats a directory to keys in the cache, unless its nodes are two banks wide.
  if constexpr (sizeof(Word) == 8) {
    if (form == table_form::compact &&
        launch_staged<staging::directory>(on, index, plan.for_directory(index.known_model), queries,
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

// Rough picoseconds on an H100, against a search in far memory and against a tree of all the keys.
// A far step is priced for queries in order; random ones cost eight times as much, and gain from an
// index all the more.
template <class Word>
inline constexpr search_costs costs_beside_bisection{.to_start_build = 20e6,
                                                     .to_index_key = 6 * sizeof(Word),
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

// The tree through which to search a lone plain table, unless an index or no staging is faster.
template <class Tables, class Job>
std::optional<staged_sizes> plan_tree(const Tables& tables, size_t queries, const Job& job) {
  using word = word_t<typename Tables::key_type>;
  if (queries < fewest_sampled_queries<word>() || tables.key_count() > most_sampled_keys) return {};
  const auto plan = plan_staging<word>(tables.key_count(), job);
  if (plan.samples_every(widest_spacing_of_plain_keys) &&
      queries >= plan.keys * sizeof(word) * fewest_queries_per_tree_byte()) {
    const bool index_is_faster = plan.fits_near_table() || sizeof(word) == 8;
    if (index_is_faster && costs_beside_tree.favour_index(tables, queries)) return {};
    return plan.for_tree();
  }
  if (costs_beside_bisection<word>.favour_index(tables, queries)) return {};
  return staged_sizes{tree_bytes<word>(samples_of_sparse_tree)};
}

template <class Keys, class Layout, class Queries, class Job>
void run_search(const gpu& on, const plain_tables<Keys, Layout>& tables, const Queries& queries,
                const Job& job) {
  if constexpr (!Queries::many_tables) {
    const auto tree = plan_tree(tables, queries.size(), job);
    if (tree && launch_staged<staging::keys>(on, tables, *tree, queries, job)) return;
  }
  using word = word_t<typename Keys::value_type>;
  if (costs_beside_bisection<word>.favour_index(tables, queries.size())) {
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
