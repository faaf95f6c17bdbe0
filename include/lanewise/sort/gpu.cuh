// Sorting on the GPU: picks the tier for the rows' length. Ragged segments pick theirs on the
// device.
#pragma once

#include "lanewise/sort/job.hpp"
#include "lanewise/sort/long_rows.cuh"
#include "lanewise/sort/ragged.cuh"
#include "lanewise/sort/row_tiles.cuh"
#include "lanewise/sort/short_rows.cuh"

namespace lanewise::detail {

template <class Keys, class Output>
void sort_segments(const gpu& on, const sort_job<Keys, Output>& job, const row_layout& layout) {
  const auto& [keys, order, out, payload] = job;
  if (layout.length > warp_tiling::slots) return sort_long_rows(on, keys, layout, order, out);
  const warp_tiling tiling(layout.length);
  const size_t blocks = divide_up(keys.size(), size_t{tiling.items()} * tiling.warps_per_block);
  launch(on, sort_short_rows<Keys, Output>, {blocks, tiling.threads}, keys, tiling, order, out);
}

template <class Job>
  requires Job::stable
void sort_segments(const gpu& on, const Job& job, const row_layout& layout) {
  if (layout.length <= size_t{most_tile_threads<Job>()} * tile_items_per_thread) {
    return sort_row_tiles(on, job, layout);
  }
  const row_chunks chunks(layout);
  radix_sorter<Job>(on, job.keys.size(), chunks.count()).sort(job, chunks, chunks.count());
}

}  // namespace lanewise::detail
