// Stable partition in two passes. Each block owns one chunk of the input: first it counts the
// chunk's selected items, then it adds up the other chunks' counts and moves its items.
#pragma once

#include "lanewise/partition/tile.cuh"
#include "lanewise/partition/write_group.cuh"

namespace lanewise::detail {

// Also copies the items to `copy`, unless that is null.
template <class Items, class Selector, class Item = typename Items::value_type>
__global__ __launch_bounds__(partition_tile<Item>::threads) void count_chunks(
    Items input, Selector selects, size_t chunk, size_t* counts, Item* copy) {
  partition_tile<Item> tile;
  const size_t end = lesser((blockIdx.x + 1) * chunk, input.size());
  size_t selected = 0;
#pragma unroll 1
  for (size_t first = blockIdx.x * chunk; first < end; first += tile.size) {
    tile.load(input, first, end);
    selected += __popc(tile.choices(selects, first));
    if (copy == nullptr) continue;
    Item* to = copy + first + tile.first_place();
    tile.for_each_held([&](int i) { detail::assign(to[i * warp_size], tile.items[i]); });
  }
  selected = block_sum<tile.threads>(selected);
  if (threadIdx.x == 0) counts[blockIdx.x] = selected;
}

// Without `counts` the input is a single tile, which is read whole before any of it is written.
template <class Items, class Selector, class Output, class Count,
          class Item = typename Items::value_type>
__global__ __launch_bounds__(
    partition_tile<Item>::threads,
    partition_tile<Item>::resident_blocks) void move_chunks(Items input, Selector selects,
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
    const tile_votes<tile_type> votes(tile.choices(selects, first));
    const unsigned in_tile = tile.count;
    if (counts == nullptr) total = votes.total;

    // An item goes to its rank in the tile plus one of these. A predicate that has changed its
    // answers since the count must not push a write past the end.
    const size_t selected_at = lesser(before, input.size() - votes.total);
    const size_t rest_at = lesser(total - before - votes.total + first, input.size() - in_tile);
    if constexpr (tile_type::staged) {
      __shared__ grouped_items<Item, tile_type::size> grouped;
      votes.rank(tile, [&](unsigned rank, const Item& item) { grouped.items.set(rank, item); });
      tile.load(input, first + tile_type::size, end);  // in flight while this tile is written
      __syncthreads();
      write_group<threads>(out, selected_at, &grouped.items[0], votes.total);
      write_group<threads>(out, rest_at + votes.total, &grouped.items[0] + votes.total,
                           in_tile - votes.total);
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
