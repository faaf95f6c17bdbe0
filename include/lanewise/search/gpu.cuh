// Search on the GPU: picks the kernel, and decides when a plain table deserves an index.
#pragma once

#include <memory>

#include "lanewise/gpu/launch.cuh"
#include "lanewise/search/index_plan.hpp"
#include "lanewise/search/kernels.cuh"

namespace lanewise::detail {

// Below this many queries, copying a table into every block costs more than it saves.
inline constexpr size_limit fewest_staged_queries{size_t{1} << 19, 40};

template <class Tables, class Queries, class Job>
void launch_in_place(const gpu& on, const Tables& tables, const Queries& queries, const Job& job) {
  using tiles = routed_tiles<Tables>;
  launch(on, search_in_place<Tables, Queries, Job>,
         {divide_up(queries.size(), tiles::per_block), tiles::threads}, tables, queries, job);
}

// Returns false, having done nothing, if that much of the table does not fit in shared memory.
template <staging Depth, class Word, class Queries, class Job>
bool launch_staged(const gpu& on, const index_storage<Word>& index, const Queries& queries,
                   const Job& job) {
  const size_t bytes = staged_size<Word>(index.layout.longest(), Depth);
  const launch_shape shape{divide_up(queries.size(), staged_tiles::per_block),
                           staged_tiles::threads, bytes};
  return launch_resident(on, search_staged<Depth, Word, Queries, Job>, shape, index, queries, job);
}

template <class Word, class Queries, class Job>
void run_search(const gpu& on, const index_storage<Word>& index, const Queries& queries,
                const Job& job) {
  if constexpr (!Queries::many_tables) {
    if (queries.size() >= fewest_staged_queries()) {
      const table_form form = form_of(index.layout.longest());
      if (form == table_form::compact &&
          (launch_staged<staging::keys>(on, index, queries, job) ||
           launch_staged<staging::directory>(on, index, queries, job))) {
        return;
      }
      if (form == table_form::sectors && launch_staged<staging::model>(on, index, queries, job))
        return;
    }
  }
  launch_in_place(on, index, queries, job);
}

// Picoseconds on an H100.
inline constexpr search_costs gpu_search_costs{.to_start_build = 14e6,
                                               .to_index_key = 20,
                                               .per_cached_step = 0.7,
                                               .per_far_step = 9,
                                               .cached_steps = 15,
                                               .steps_of_index = 5};

template <class Keys, class Layout, class Queries, class Job>
void run_search(const gpu& on, const plain_tables<Keys, Layout>& tables, const Queries& queries,
                const Job& job) {
  if (!gpu_search_costs.favour_index(tables, queries.size()))
    return launch_in_place(on, tables, queries, job);
  const index_plan<Keys, Layout> plan(tables);
  const device_scratch<char> memory(on, plan.bytes());
  run_search(on, plan.build(on, memory.data()), queries, job);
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
