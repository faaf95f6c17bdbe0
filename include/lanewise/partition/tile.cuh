// A block's tile of a partition: its items, and where each goes.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/collectives.cuh"
#include "lanewise/partition/selector.hpp"

namespace lanewise::detail {

// The items that a block holds in registers. A warp holds neighbours, dealt out to its lanes in
// turn, so that ballots rank them in input order. 64 bytes a thread in flight fill the memory bus.
template <class Item, int ThreadBytes = 64>
struct partition_tile {
  static constexpr unsigned threads = 256;
  // On a multiprocessor, which caps the registers. Each member of a struct takes one.
  static constexpr int resident_blocks = sizeof(Item) / alignof(Item) <= 32 ? 4 : 1;
  static constexpr unsigned warps = threads / warp_size;
  static constexpr int per_thread =
      greater(lesser<int>(ThreadBytes / sizeof(Item), ThreadBytes / 4), 1);
  static constexpr unsigned size = threads * per_thread;
  // Grouping a tile in shared memory turns two ragged writes a warp into one whole one. Large items
  // are whole writes by themselves.
  static constexpr bool staged = sizeof(Item) <= 128;

  uninitialized<Item, per_thread> items;
  unsigned count;

  __device__ static unsigned first_place() {
    return warp_index() * per_thread * warp_size + lane_index();
  }

  // Calls `use(i)` for each item that this thread holds.
  template <class Use>
  __device__ __forceinline__ void for_each_held(const Use& use) const {
    if (count == size) {
#pragma unroll
      for (int i = 0; i < per_thread; ++i) use(i);
    } else {
#pragma unroll
      for (int i = 0; i < per_thread; ++i) {
        if (first_place() + i * warp_size < count) use(i);
      }
    }
  }

  template <class Items>
  __device__ __forceinline__ void load(const Items& input, size_t first, size_t end) {
    count = static_cast<unsigned>(lesser(end - lesser(first, end), size));
    const auto from = advanced(input, first + first_place());
    for_each_held([&](int i) { items.set(i, from[i * warp_size]); });
  }

  // Bit i says whether item i is selected. The tile was loaded from `first`.
  template <class Selector>
  __device__ __forceinline__ unsigned choices(const Selector& selects, size_t first) {
    const size_t mine = first + first_place();
    unsigned bits = 0;
    for_each_held(
        [&](int i) { bits |= is_selected(selects, items[i], mine + i * warp_size) ? 1U << i : 0; });
    return bits;
  }
};

// Which of a tile's items are selected, and how many.
template <class Tile>
struct tile_votes {
  unsigned choices;
  unsigned in_earlier_warps;
  unsigned total;

  // The caller puts a barrier between one tile's votes and the next's.
  __device__ __forceinline__ explicit tile_votes(unsigned chosen) : choices(chosen) {
    __shared__ unsigned warp_totals[Tile::warps];
    const unsigned mine = warp_sum(static_cast<unsigned>(__popc(choices)));
    if (lane_index() == 0) warp_totals[warp_index()] = mine;
    __syncthreads();
    const unsigned theirs = lane_index() < Tile::warps ? warp_totals[lane_index()] : 0;
    in_earlier_warps = warp_sum(lane_index() < warp_index() ? theirs : 0);
    total = warp_sum(theirs);
  }

  // Calls `put(rank, item)` with each item's place in the partitioned tile. Slots past the tile's
  // count come last.
  template <class Put>
  __device__ __forceinline__ void rank(const Tile& tile, const Put& put) const {
    const unsigned if_none_selected = total + tile.first_place();
    unsigned before = in_earlier_warps;
#pragma unroll
    for (int i = 0; i < Tile::per_thread; ++i) {
      const bool selected = (choices & 1U << i) != 0;
      const unsigned votes = __ballot_sync(whole_warp, selected);
      const unsigned selected_before = before + votes_below(votes);
      put(selected ? selected_before : if_none_selected + i * warp_size - selected_before,
          tile.items[i]);
      before += __popc(votes);
    }
  }
};

}  // namespace lanewise::detail
