// Stable partition in two passes. Each block owns one chunk of the input: first it counts the
// chunk's selected items, then it adds up the other chunks' counts and moves its items.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

// The items that a block holds in registers. A warp holds neighbours, dealt out to its lanes in
// turn, so that ballots rank them in input order.
template <class Item>
struct partition_tile {
  static constexpr unsigned threads = 256;
  static constexpr int resident_blocks = 4;  // caps the registers, which fewer blocks would pay for
  static constexpr unsigned warps = threads / warp_size;
  // 64 bytes a thread in flight fill the memory bus.
  static constexpr int per_thread = greater(lesser<int>(64 / sizeof(Item), 16), 1);
  static constexpr unsigned size = threads * per_thread;
  // Grouping a tile in shared memory turns two ragged writes a warp into one whole one. Large items
  // are whole writes by themselves.
  static constexpr bool staged = sizeof(Item) <= 64;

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

  // Bit i says whether item i is selected.
  template <class Predicate>
  __device__ __forceinline__ unsigned choices(const Predicate& selects) {
    unsigned bits = 0;
    for_each_held([&](int i) { bits |= selects(items[i]) ? 1U << i : 0; });
    return bits;
  }
};

// Also copies the items to `copy`, unless that is null.
template <class Items, class Predicate, class Item = typename Items::value_type>
__global__ __launch_bounds__(partition_tile<Item>::threads) void count_chunks(
    Items input, Predicate selects, size_t chunk, size_t* counts, Item* copy) {
  partition_tile<Item> tile;
  const size_t end = lesser((blockIdx.x + 1) * chunk, input.size());
  size_t selected = 0;
#pragma unroll 1
  for (size_t first = blockIdx.x * chunk; first < end; first += tile.size) {
    tile.load(input, first, end);
    selected += __popc(tile.choices(selects));
    if (copy == nullptr) continue;
    Item* to = copy + first + tile.first_place();
    tile.for_each_held([&](int i) { detail::assign(to[i * warp_size], tile.items[i]); });
  }
  selected = block_sum<tile.threads>(selected);
  if (threadIdx.x == 0) counts[blockIdx.x] = selected;
}

// Which of a tile's items are selected, and how many.
template <class Item>
struct tile_votes {
  using tile_type = partition_tile<Item>;

  unsigned choices;
  unsigned in_earlier_warps;
  unsigned total;

  // The caller puts a barrier between one tile's votes and the next's.
  __device__ __forceinline__ explicit tile_votes(unsigned chosen) : choices(chosen) {
    __shared__ unsigned warp_totals[tile_type::warps];
    const unsigned mine = warp_sum(static_cast<unsigned>(__popc(choices)));
    if (lane_index() == 0) warp_totals[warp_index()] = mine;
    __syncthreads();
    const unsigned theirs = lane_index() < tile_type::warps ? warp_totals[lane_index()] : 0;
    in_earlier_warps = warp_sum(lane_index() < warp_index() ? theirs : 0);
    total = warp_sum(theirs);
  }

  // Calls `put(rank, item)` with each item's place in the partitioned tile. Slots past the tile's
  // count come last.
  template <class Put>
  __device__ __forceinline__ void rank(tile_type& tile, const Put& put) const {
    const unsigned if_none_selected = total + tile.first_place();
    unsigned before = in_earlier_warps;
#pragma unroll
    for (int i = 0; i < tile_type::per_thread; ++i) {
      const bool selected = (choices & 1U << i) != 0;
      const unsigned votes = __ballot_sync(whole_warp, selected);
      const unsigned selected_before = before + votes_below(votes);
      put(selected ? selected_before : if_none_selected + i * warp_size - selected_before,
          tile.items[i]);
      before += __popc(votes);
    }
  }
};

// Without `counts` the input is a single tile, which is read whole before any of it is written.
template <class Items, class Predicate, class Output, class Count,
          class Item = typename Items::value_type>
__global__ __launch_bounds__(
    partition_tile<Item>::threads,
    partition_tile<Item>::resident_blocks) void move_chunks(Items input, Predicate selects,
                                                            size_t chunk, const size_t* counts,
                                                            Output out, Count count) {
  using tile_type = partition_tile<Item>;
  constexpr unsigned threads = tile_type::threads;

  // Start with the last chunks, which the count has left in the cache.
  const unsigned mine = gridDim.x - 1 - blockIdx.x;
  const size_t end = lesser((mine + 1) * chunk, input.size());
  tile_type tile{};
  tile.load(input, mine * chunk, end);

  size_t before = 0;
  size_t total = 0;
  if (counts != nullptr) {
#pragma unroll 4
    for (unsigned other = threadIdx.x; other < gridDim.x; other += threads) {
      total += counts[other];
      before += other < mine ? counts[other] : 0;
    }
    total = block_sum<threads>(total);
    before = block_sum<threads>(before);
  }

#pragma unroll 1
  for (size_t first = mine * chunk; first < end; first += tile_type::size) {
    const tile_votes<Item> votes(tile.choices(selects));
    const unsigned in_tile = tile.count;
    if (counts == nullptr) total = votes.total;

    // An item goes to its rank in the tile plus one of these. A predicate that has changed its
    // answers since the count must not push a write past the end.
    const size_t selected_at = lesser(before, input.size() - votes.total);
    const size_t rest_at = lesser(total - before - votes.total + first, input.size() - in_tile);
    if constexpr (tile_type::staged) {
      __shared__ uninitialized<Item, tile_type::size> grouped;
      votes.rank(tile, [&](unsigned rank, const Item& item) { grouped.set(rank, item); });
      tile.load(input, first + tile_type::size, end);  // in flight while this tile is written
      __syncthreads();
      const auto to_selected = advanced(out, selected_at + threadIdx.x);
      const auto to_rest = advanced(out, rest_at + threadIdx.x);
#pragma unroll
      for (unsigned i = 0; i < tile_type::size; i += threads) {
        const Item item = grouped[i + threadIdx.x];
        if (i + threadIdx.x < in_tile)
          store(i + threadIdx.x < votes.total ? to_selected : to_rest, i, item);
      }
    } else {
      votes.rank(tile, [&](unsigned rank, const Item& item) {
        if (rank < in_tile) store(out, (rank < votes.total ? selected_at : rest_at) + rank, item);
      });
      tile.load(input, first + tile_type::size, end);
      __syncthreads();
    }
    before += votes.total;
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) store(count, 0, static_cast<std::int64_t>(total));
}

}  // namespace lanewise::detail
