// Sorts ragged segments. The host knows only how many there are and how many items, so the device
// gives each segment to its tier, and every tier that could be needed is launched.
#pragma once

#include "lanewise/sort/block_tiers.cuh"
#include "lanewise/sort/window_tiles.cuh"

namespace lanewise::detail {

// Cuts the segments into windows of equal work, where each segment counts as an item does. Only a
// window's last segment can outgrow its tile, and that one goes to a block of its own.
template <class Layout>
struct assign_segments {
  Layout layout;
  window_size size;
  window* windows;
  tier_lists tiers;

  __device__ void operator()(size_t index) const {
    // The first segments at or after the window's two ends. The searches wait for memory together.
    size_t ends[2] = {};
    for (size_t step = size_t{1} << bit_width(layout.count()); (step /= 2) != 0;) {
#pragma unroll
      for (size_t end = 0; end < 2; ++end) {
        const size_t probe = lesser(ends[end] + step, layout.count()) - 1;
        if (layout.offset(probe) + probe < (index + end) * size.work) ends[end] = probe + 1;
      }
    }
    const size_t first = ends[0];
    size_t count = lesser(greater(ends[1], first) - first, size.work);
    if (count != 0 && layout.offset(first + count) - layout.offset(first) > size.tile) {
      tiers.add(layout[first + --count]);
    }
    windows[index] = {first, static_cast<unsigned>(count)};
  }
};

// One block lists every segment.
template <class Layout>
__global__ void list_segments(Layout layout, tier_lists tiers) {
  tiers.clear_in_block();
  for (size_t s = threadIdx.x; s < layout.count(); s += blockDim.x) tiers.add(layout[s]);
}

template <class Job, class Offsets>
void sort_in_tiers(const gpu& on, const Job& job, const ragged_layout<Offsets>& layout) {
  using layout_type = ragged_layout<Offsets>;
  constexpr size_limit tile{window_tile<Job>, 1024};
  // The teams of longer segments, with their padding, then mostly fit the block in one turn.
  const size_t work = are_mostly_short(layout) ? tile() / 4 * 3 : tile() / 3 * 2;
  const window_size size{static_cast<unsigned>(tile()), static_cast<unsigned>(work)};
  const size_t window_count = divide_up(layout.items + layout.count(), size.work);
  if (window_count == 1) {
    const device_scratch<typename Job::item> spare(on, spare_items(job));
    return sort_windows(on, job, window_tiles<layout_type>{layout, nullptr, 1, size},
                        {nullptr, spare.data()});
  }

  // While there is a multiprocessor for each tile, what counts is to make few launches.
  const size_t few = size_limit{multiprocessors(), 2}();
  const bool is_small = window_count <= few;
  if (is_small && layout.count() <= 2 * few) {
    const block_tiers<Job> tiers(on, job, layout.count(), 0);
    launch(on, list_segments<layout_type>, {1, 256}, layout, tiers.lists());
    return tiers.sort();
  }

  // All memory is taken before the first write, so that running out leaves the output whole.
  const block_tiers<Job> tiers(on, job, window_count, is_small ? 0 : size.tile);
  const device_scratch<window> windows(on, window_count);
  tiers.clear();
  for_each(on, window_count,
           assign_segments<layout_type>{layout, size, windows.data(), tiers.lists()});
  sort_windows(on, job, window_tiles<layout_type>{layout, windows.data(), window_count, size},
               tiers.spare());
  tiers.sort();
}

}  // namespace lanewise::detail
