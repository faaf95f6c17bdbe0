// Splitting into two outputs in one pass.
#pragma once

#include "lanewise/partition/look_back.cuh"
#include "lanewise/partition/tile.cuh"
#include "lanewise/partition/write_group.cuh"

namespace lanewise::detail {

// Large tiles, so that few look-backs cover the input. Each member of a struct takes a register,
// however narrow it is, so a thread holds fewer bytes of those.
template <class Item>
using one_pass_tile =
    partition_tile<Item,
                   !std::is_class_v<Item> || number<Item> ? 128 : (alignof(Item) >= 4 ? 64 : 32)>;

// A block reads and counts its next tile before it looks back for the one that it has grouped. The
// earlier tiles have published by then, so it seldom waits.
template <class Items, class Selector, class Selected, class Rest, class Count,
          class Tile = one_pass_tile<typename Items::value_type>>
__global__ __launch_bounds__(Tile::threads, Tile::resident_blocks) void split_tiles(
    Items input, Selector selects, size_t tiles, look_back earlier, Selected selected, Rest rest,
    Count count) {
  using item = typename Items::value_type;
  constexpr bool keeps_rest = !std::is_same_v<Rest, discard_output>;
  __shared__ grouped_items<item, Tile::staged ? Tile::size : 1> grouped;
  __shared__ size_t before;

  Tile tile{};
  const auto read = [&](size_t index) {
    tile.load(input, index * Tile::size, input.size());
    const tile_votes<Tile> votes(tile.choices(selects, index * Tile::size));
    if (threadIdx.x == 0 && index < tiles) earlier.publish_own(index, votes.total);
    return votes;
  };

  size_t next = earlier.take_tile(true);
  auto next_votes = read(next);
#pragma unroll 1
  while (next < tiles) {
    const size_t index = next;
    const auto votes = next_votes;
    const Tile held = tile;
    if constexpr (Tile::staged) {
      votes.rank(held, [&](unsigned rank, const item& moved) {
        if (keeps_rest || rank < votes.total) grouped.items.set(rank, moved);
      });
    }
    next = earlier.take_tile(false);
    if (next < tiles) next_votes = read(next);

    if (warp_index() == 0) {
      const size_t sum = earlier.selected_before(index, votes.total);
      if (threadIdx.x == 0) before = sum;
      if (threadIdx.x == 0 && index == tiles - 1) {
        store(count, 0, static_cast<std::int64_t>(sum + votes.total));
      }
    }
    __syncthreads();

    const size_t rest_before = index * Tile::size - before;
    if constexpr (Tile::staged) {
      write_group<Tile::threads>(selected, before, &grouped.items[0], votes.total);
      write_group<Tile::threads>(rest, rest_before, &grouped.items[0] + votes.total,
                                 held.count - votes.total);
    } else {
      votes.rank(held, [&](unsigned rank, const item& moved) {
        const size_t place =
            rank < votes.total ? before + rank : rest_before + (rank - votes.total);
        if (rank < votes.total) {
          if (place < room_in(selected)) store(selected, place, moved);
        } else if (rank < held.count && place < room_in(rest)) {
          store(rest, place, moved);
        }
      });
    }
    __syncthreads();
  }
}

}  // namespace lanewise::detail
