// How the CPU divides `outer_reduce` among its threads. Which terms meet in which order follows
// from the sizes alone, never from the number of threads.
#pragma once

#include <atomic>

#include "lanewise/cpu/scratch.hpp"
#include "lanewise/outer/cpu_fold.hpp"

namespace lanewise::detail {

// A segment's rows divide into bands. If those are too few for many threads, or too long for a
// running value, its columns divide into slices. A task takes one slice of some bands.
struct fold_plan {
  static constexpr size_t wanted_tasks = 256;
  static constexpr size_t most_tasks = 2048;
  static constexpr size_limit lowest_band{128, 17};
  static constexpr size_limit shortest_slice{2048, 520};  // each costs every row a state

  fold_plan(size_t rows, size_t columns, size_t most_rows) {
    height = lesser(rows, most_rows);
    if (uint128{rows} * (columns + 1) <= least_pairs_for_task()) {
      rows_for_task = rows;
      slice = greater(columns, 1);
      return;
    }
    if (columns >= shortest_slice()) {
      height = lesser(height, round_up(divide_up(rows, wanted_tasks), lowest_band()));
    }
    const size_t bands = divide_up(rows, height);
    const size_t wanted = divide_up(columns, divide_up(wanted_tasks, bands));
    const size_t shortest = greater(least_pairs_for_task() / height, shortest_slice());
    slice = lesser(round_up(greater(wanted, shortest), 256), longest_strand);
    slices = greater(divide_up(columns, slice), 1);
    rows_for_task = height * greater(least_pairs_for_task() / (height * lesser(slice, columns + 1)),
                                     divide_up(bands, most_tasks));
    row_tasks = divide_up(rows, rows_for_task);
  }

  size_t height;
  size_t rows_for_task;
  size_t row_tasks = 1;
  size_t slice;
  size_t slices = 1;
};

template <class Product, class Reduction>
[[gnu::noinline]] void reduce_segment(const cpu& on, const Product& pairs, const Reduction& job,
                                      size_t segment) {
  using state = typename Reduction::state;
  constexpr size_t most_rows = fold_blocks<Product, typename Reduction::fold_type>::most_rows;
  const extent rows = pairs.rows[segment];
  const extent columns = pairs.columns[segment];
  const fold_plan plan(rows.size, columns.size, most_rows);

  // With slices, a state for each slice of each row; else for each task, if they are to be merged.
  const bool sliced = plan.slices > 1;
  const size_t kept = sliced ? rows.size * plan.slices : Reduction::whole ? plan.row_tasks : 0;
  tile<state, 1> only;
  growing_scratch memory;
  state* partials = kept > 1 ? memory.room<state>(kept) : only.data();

  parallel_for(on, plan.row_tasks * plan.slices, 1, [&](size_t task, size_t /*end*/) {
    const size_t slice = task % plan.slices;
    const size_t first_row = task / plan.slices * plan.rows_for_task;
    const size_t end_row = lesser(first_row + plan.rows_for_task, rows.size);
    const size_t j = slice * plan.slice;
    vectorized([&] {
      tile<state, most_rows> states;
      state all = job.fold.identity();
      for (size_t i = first_row; i < end_row; i += plan.height) {
        const size_t count = lesser(plan.height, end_row - i);
        const patch block{{rows.begin + i, count},
                          {columns.begin + j, lesser(plan.slice, columns.size - j)}};
        const auto position = [&](size_t k) { return job.position(i + k, j, columns.size); };
        fold_block(job.fold, pairs, block, position, states.data());
        if (sliced) {
          for (size_t k = 0; k < count; ++k)
            partials[(i + k) * plan.slices + slice] = states.data()[k];
        } else if constexpr (Reduction::whole) {
          all = job.fold.merge(all, merge_states(job.fold, states.data(), count));
        } else {
          const borrowed<Reduction> local = job;
          for (size_t k = 0; k < count; ++k) {
            local.finish(pairs, block.rows.begin + k, states.data()[k], rows.begin, columns);
          }
        }
      }
      if (Reduction::whole && !sliced) partials[task] = all;
    });
  });

  if constexpr (Reduction::whole) {
    job.finish(pairs, segment, merge_states(job.fold, partials, kept), rows.begin, columns);
  } else if (sliced) {
    for (size_t i = 0; i < rows.size; ++i) {
      job.finish(pairs, rows.begin + i,
                 merge_states(job.fold, partials + i * plan.slices, plan.slices), rows.begin,
                 columns);
    }
  }
}

// For a segment too small for vectors to pay.
template <class Product, class Reduction>
void reduce_small_segment(const Product& pairs, const Reduction& job, size_t segment) {
  const extent rows = pairs.rows[segment];
  const extent columns = pairs.columns[segment];
  auto all = job.fold.identity();
  for (size_t i = 0; i < rows.size; ++i) {
    const auto state =
        fold_row(job.fold, pairs, rows.begin + i, columns.begin,
                 static_cast<unsigned>(columns.size), job.position(i, 0, columns.size));
    if constexpr (Reduction::whole) {
      all = job.fold.merge(all, state);
    } else {
      job.finish(pairs, rows.begin + i, state, rows.begin, columns);
    }
  }
  if constexpr (Reduction::whole) job.finish(pairs, segment, all, rows.begin, columns);
}

template <class Product, class Reduction>
void reduce_pairs(const cpu& on, const Product& pairs, const Reduction& job) {
  if constexpr (Product::batched) {
    constexpr size_limit small_segment{200, 20};
    const pair_index index(on, pairs);
    // A segment that would keep one thread long after the others waits, and then gets them all.
    std::vector<size_t> large(4 * static_cast<size_t>(thread_count(on)));
    std::atomic<size_t> waiting = 0;
    const size_t large_segment = index.size() / large.size() + 1;
    index.for_each_segment(on, least_pairs_for_task() / 4, [&](segment_cursor at) {
      const size_t count = pairs.pairs_in(at.segment);
      if (count < small_segment()) return reduce_small_segment(pairs, job, at.segment);
      if (count < large_segment) return reduce_segment(cpu{1}, pairs, job, at.segment);
      large[waiting++] = at.segment;
    });
    for (size_t i = 0; i < waiting; ++i) reduce_segment(on, pairs, job, large[i]);
  } else if (pairs.a.size() != 0) {
    reduce_segment(on, pairs, job, 0);
  } else if constexpr (Reduction::whole) {
    job.finish(pairs, 0, job.fold.identity(), 0, {});
  }
}

}  // namespace lanewise::detail
