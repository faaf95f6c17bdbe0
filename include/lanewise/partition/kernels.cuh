// Stable partition in two passes. Each block owns one chunk of the input: first it counts the
// chunk's selected items, then it adds up the other chunks' counts and moves its items.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/core/memory_access.hpp"

namespace lanewise::detail {

template <class Item>
struct partition_tile {
  static constexpr unsigned threads = 256;
  static constexpr unsigned warps = threads / warp_size;
  // 64 bytes a thread in flight fill the memory bus.
  static constexpr int per_thread = greater(lesser<int>(64 / sizeof(Item), 16), 1);
  static constexpr unsigned size = threads * per_thread;
  // Grouping a tile in shared memory turns two ragged writes a warp into one whole one. Large items
  // are whole writes by themselves.
  static constexpr bool staged = sizeof(Item) <= 64;

  uninitialized<Item, per_thread> items;
  unsigned count;

  // A warp holds neighbouring items, so that ballots rank them in input order.
  __device__ static unsigned place_of(int i) {
    return (warp_index() * per_thread + i) * warp_size + lane_index();
  }

  [[nodiscard]] __device__ bool holds(int i) const { return place_of(i) < count; }

  template <class Items>
  __device__ void load(const Items& input, size_t first, size_t end) {
    count = static_cast<unsigned>(lesser(end - first, size));
#pragma unroll
    for (int i = 0; i < per_thread; ++i) {
      if (holds(i)) items[i] = input[first + place_of(0) + i * warp_size];
    }
  }
};

// Also copies the items to `copy`, unless that is null.
template <class Items, class Predicate, class Item = typename Items::value_type>
__global__ __launch_bounds__(partition_tile<Item>::threads) void count_chunks(
    Items input, Predicate selects, size_t chunk, size_t* counts, Item* copy) {
  partition_tile<Item> tile;
  const size_t end = lesser((blockIdx.x + 1) * chunk, input.size());
  size_t selected = 0;
  for (size_t first = blockIdx.x * chunk; first < end; first += tile.size) {
    tile.load(input, first, end);
    unsigned in_tile = 0;
#pragma unroll
    for (int i = 0; i < tile.per_thread; ++i) {
      if (!tile.holds(i)) continue;
      in_tile += selects(tile.items[i]) ? 1 : 0;
      if (copy != nullptr) copy[first + tile.place_of(0) + i * warp_size] = tile.items[i];
    }
    selected += in_tile;
  }
  selected = block_sum<tile.threads>(selected);
  if (threadIdx.x == 0) counts[blockIdx.x] = selected;
}

// Which of a tile's items are selected, and how many.
template <class Item>
struct tile_votes {
  using tile_type = partition_tile<Item>;

  unsigned of_warp[tile_type::per_thread];
  unsigned in_earlier_warps;
  unsigned total;

  // The caller puts a barrier between one tile's votes and the next's.
  template <class Predicate>
  __device__ tile_votes(tile_type& tile, const Predicate& selects) {
    __shared__ unsigned warp_totals[tile_type::warps];
    unsigned mine = 0;
#pragma unroll
    for (int i = 0; i < tile_type::per_thread; ++i) {
      of_warp[i] = __ballot_sync(whole_warp, tile.holds(i) && selects(tile.items[i]));
      mine += __popc(of_warp[i]);
    }
    if (lane_index() == 0) warp_totals[warp_index()] = mine;
    __syncthreads();
    const unsigned theirs = lane_index() < tile_type::warps ? warp_totals[lane_index()] : 0;
    in_earlier_warps = __reduce_add_sync(whole_warp, lane_index() < warp_index() ? theirs : 0);
    total = __reduce_add_sync(whole_warp, theirs);
  }

  // Calls `put(rank, item)` with each item's place in the partitioned tile.
  template <class Put>
  __device__ void rank(tile_type& tile, const Put& put) const {
    unsigned before = in_earlier_warps;
#pragma unroll
    for (int i = 0; i < tile_type::per_thread; ++i) {
      const unsigned selected_before = before + votes_below(of_warp[i]);
      const bool selected = (of_warp[i] >> lane_index() & 1) != 0;
      if (tile.holds(i)) {
        put(selected ? selected_before : total + tile.place_of(i) - selected_before, tile.items[i]);
      }
      before += __popc(of_warp[i]);
    }
  }
};

// Without `counts` the input is a single tile, which is read whole before any of it is written.
template <class Items, class Predicate, class Output, class Count,
          class Item = typename Items::value_type>
__global__ __launch_bounds__(partition_tile<Item>::threads) void move_chunks(
    Items input, Predicate selects, size_t chunk, const size_t* counts, Output out, Count count) {
  using tile_type = partition_tile<Item>;
  constexpr unsigned threads = tile_type::threads;

  // Start with the last chunks, which the count has left in the cache.
  const unsigned mine = gridDim.x - 1 - blockIdx.x;
  size_t before = 0;
  size_t total = 0;
  if (counts != nullptr) {
    for (unsigned other = threadIdx.x; other < gridDim.x; other += threads) {
      total += counts[other];
      before += other < mine ? counts[other] : 0;
    }
    total = block_sum<threads>(total);
    before = block_sum<threads>(before);
  }

  const size_t end = lesser((mine + 1) * chunk, input.size());
  for (size_t first = mine * chunk; first < end; first += tile_type::size) {
    tile_type tile;
    tile.load(input, first, end);
    const tile_votes<Item> votes(tile, selects);
    if (counts == nullptr) total = votes.total;

    // A predicate that has changed its answers since the count must not push a write past the end.
    const size_t selected_at = lesser(before, input.size() - votes.total);
    const size_t rest_at = lesser(total - before - votes.total + first, input.size() - tile.count);
    const auto write = [&](unsigned rank, const Item& item) {
      store(out, (rank < votes.total ? selected_at : rest_at) + rank, item);
    };
    if constexpr (tile_type::staged) {
      __shared__ uninitialized<Item, tile_type::size> grouped;
      votes.rank(tile, [&](unsigned rank, const Item& item) { grouped[rank] = item; });
      __syncthreads();
#pragma unroll
      for (int i = 0; i < tile_type::per_thread; ++i) {
        const unsigned rank = i * threads + threadIdx.x;
        if (rank < tile.count) write(rank, grouped[rank]);
      }
    } else {
      votes.rank(tile, write);
      __syncthreads();
    }
    before += votes.total;
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) store(count, 0, static_cast<std::int64_t>(total));
}

}  // namespace lanewise::detail
