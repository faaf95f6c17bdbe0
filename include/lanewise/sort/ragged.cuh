// Sorts ragged segments. The host knows only how many there are and how many items, so the device
// gives each segment to its tier, and every tier that could be needed is launched.
#pragma once

#include "lanewise/sort/radix_sort.cuh"
#include "lanewise/sort/window_tiles.cuh"

namespace lanewise::detail {

// Windows have blocks of this size. Each further tier has blocks of twice the size of the last.
inline constexpr size_limit window_threads{256, 64};
inline constexpr int most_block_tiers = 3;

// Cuts the segments into windows of equal work, where each segment counts as an item does. Only a
// window's last segment can outgrow its tile, and that one goes to the tier that it fits.
template <class Layout>
struct assign_segments {
  Layout layout;
  size_t window_count;
  unsigned window_work;
  unsigned tile_items;
  int block_tiers;
  window* windows;             // `window_count` for the windows, then as many for each tier
  unsigned long long* counts;  // of each tier's segments
  listed_chunks long_segments;

  __device__ void operator()(size_t index) const {
    const size_t first = segment_at(index * window_work);
    size_t count =
        lesser(greater(segment_at((index + 1) * window_work), first) - first, window_work);
    if (count != 0 && layout.offset(first + count) - layout.offset(first) > tile_items) {
      hand_on(first + --count);
    }
    windows[index] = {first, static_cast<unsigned>(count)};
  }

  [[nodiscard]] __device__ size_t segment_at(size_t work) const {
    return partition_point(size_t{0}, layout.count(),
                           [&](size_t s) { return layout.offset(s) + s < work; });
  }

  __device__ void hand_on(size_t segment) const {
    const extent place = layout[segment];
    const int tier = bit_width((greater(place.size, 1) - 1) / tile_items);
    if (tier >= block_tiers) return long_segments.add(place);
    windows[(1 + tier) * window_count + atomicAdd(counts + tier, 1ULL)] = {segment, 1};
  }
};

template <class Job, class Offsets>
void sort_segments(const gpu& on, const Job& job, const ragged_layout<Offsets>& layout) {
  using layout_type = ragged_layout<Offsets>;
  using plan = window_tiles<layout_type>;
  constexpr int slots = tile_items_per_thread;
  const size_t items = layout.items;
  const auto threads = static_cast<unsigned>(window_threads());
  const unsigned tile_items = threads * slots;
  // With a quarter of the tile to spare, segments of up to that size always stay in their window.
  const unsigned window_work = tile_items / 4 * 3;
  const unsigned room = window_work / 3 + 1;  // a segment that needs a team is 3 of work or more
  const size_t window_count = divide_up(items + layout.count(), window_work);
  const int block_tiers = lesser(bit_width(most_tile_threads<Job>() / threads), most_block_tiers);
  const size_t longest_in_block = size_t{tile_items} << (block_tiers - 1);

  // All memory is taken before the first write, so that running out leaves the output whole.
  const bool has_long_tier = items > longest_in_block;
  const size_t chunk_items = radix_chunk_items(items);
  const size_t chunk_room = has_long_tier ? items / chunk_items + items / longest_in_block + 1 : 0;
  const radix_sorter<Job> radix(on, has_long_tier ? items : 0, chunk_room);
  const device_scratch<typename Job::item> own_spare(on, has_long_tier ? 0 : spare_items(job));
  auto* const spare =
      has_long_tier && spare_items(job) != 0 ? radix.idle_items() : own_spare.data();
  if (window_count == 1) {
    return launch_tiles<slots>(on, job, plan{layout, nullptr, 1, nullptr, room}, 1, threads, spare);
  }
  const device_scratch<window> windows(on, (1 + block_tiers) * window_count);
  const device_scratch<chunk> chunks(on, chunk_room);
  const device_scratch<unsigned long long> counts(on, most_block_tiers + 1);
  counts.fill_bytes(0);

  const listed_chunks long_segments{chunk_items, chunks.data(), counts.data() + most_block_tiers,
                                    chunk_room};
  for_each(on, window_count,
           assign_segments<layout_type>{layout, window_count, window_work, tile_items, block_tiers,
                                        windows.data(), counts.data(), long_segments});

  // The first tier's segments follow the windows, and share their launch.
  launch_tiles<slots>(on, job, plan{layout, windows.data(), window_count, counts.data(), room},
                      window_count, threads, spare);
  for (int tier = 1; tier < block_tiers; ++tier) {
    const plan listed{layout, windows.data() + (1 + tier) * window_count, 0, counts.data() + tier,
                      1};
    const size_t most_segments = items / (size_t{tile_items} << (tier - 1));
    launch_tiles<slots>(on, job, listed, lesser(most_segments, blocks_for_a_list()),
                        threads << tier, spare);
  }
  if (has_long_tier) radix.sort(job, long_segments, lesser(chunk_room, blocks_for_a_list()));
}

}  // namespace lanewise::detail
