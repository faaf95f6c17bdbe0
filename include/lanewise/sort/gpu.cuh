// Sorting on the GPU: picks the tier by what the host knows of the segments' lengths.
#pragma once

#include "lanewise/sort/even_tiles.cuh"
#include "lanewise/sort/job.hpp"
#include "lanewise/sort/merge.cuh"
#include "lanewise/sort/radix_sort.cuh"
#include "lanewise/sort/ragged.cuh"
#include "lanewise/sort/short_rows.cuh"

namespace lanewise::detail {

// Merging makes a pass for each doubling of the length, and the radix sort one for each byte of a
// key. Runs that are too few to fill the device make the merge's passes slow. Ragged
// segments count by their mean length.
template <class Job>
bool suits_radix_sort(size_t items, size_t segments) {
  constexpr size_limit longest_merged{size_t{1} << (sizeof(typename Job::word) == 8 ? 22 : 18),
                                      20'000};
  const size_t length = items / segments;
  const bool has_few_runs = 2 * (items / longest_run<Job>) < multiprocessors();
  return length > longest_merged() || (has_few_runs && length > size_t{1} << 16);
}

template <class Job>
void sort_in_tiers(const gpu& on, const Job& job, const row_layout& layout) {
  const size_t items = job.keys.size();
  const int run_bits = bit_width(longest_in_block<Job>() - 1);
  if (const int passes = merge_passes(layout.length, run_bits); passes != 0) {
    const run_list runs(items, layout.length, run_bits);
    const sort_scratch<Job> scratch(on, items, passes);
    const device_scratch<unsigned> progress(on, 1 + runs.most());
    progress.fill_bytes(0);
    sort_runs(on, job, runs, runs.most(), scratch.buffers().first);
    return merge_sorted_runs(on, job, runs, scratch.buffers(), merge_progress(progress.data()));
  }
  const auto length = static_cast<unsigned>(layout.length);
  const device_scratch<typename Job::item> spare(on, spare_items(job));
  if (length <= short_rows::longest) return sort_short_rows(on, job, length, spare.data());
  sort_row_tiles(on, job, length, {nullptr, spare.data()});
}

template <class Job, class Layout>
void sort_segments(const gpu& on, const Job& job, const Layout& layout) {
  const size_t items = job.keys.size();
  if (suits_radix_sort<Job>(items, layout.count())) return radix_sort(on, job, items, layout);
  sort_in_tiers(on, job, layout);
}

}  // namespace lanewise::detail
