// Splitting into two outputs in one pass. A block learns where its tile's groups go by looking back
// at what the blocks of earlier tiles have published.
#pragma once

#include "lanewise/partition/tile.cuh"

namespace lanewise::detail {

// Large tiles, so that few look-backs cover the input. Each member of a struct takes a register,
// however narrow it is, so a thread holds fewer bytes of those.
template <class Item>
using one_pass_tile =
    partition_tile<Item,
                   !std::is_class_v<Item> || number<Item> ? 128 : (alignof(Item) >= 4 ? 64 : 32)>;

// Word 0 deals out the tiles in the order in which blocks ask, so a block only ever waits for one
// that is running. Then each tile has a word with a count and what that counts. All start at 0.
class look_back {
 public:
  using word = unsigned long long;

  // In place, a tile overwrites earlier ones, so a count also has to say that its tile was read.
  look_back(word* words, bool in_place) : words_(words), in_place_(in_place) {}

  // Without words there is one tile.
  [[nodiscard]] __device__ size_t take_tile() const {
    return words_ == nullptr ? 0 : atomicAdd(words_, 1ULL);
  }

  // Follows a barrier that follows the block's reading of the tile.
  __device__ void publish_own(size_t tile, size_t selected) const {
    if (words_ == nullptr) return;
    if (in_place_) __threadfence();
    state(tile) = (tile == 0 ? so_far : own) | selected;
  }

  // A whole warp finds how many the earlier tiles selected, a window of them at a step.
  [[nodiscard]] __device__ size_t selected_before(size_t tile, size_t selected) const {
    if (tile == 0) return 0;
    size_t sum = 0;
    for (size_t unread = tile, complete = 0; complete == 0; unread -= window_) {
      word seen = own;
      for (;; __nanosleep(20)) {
        if (lane_index() < lesser(unread, window_)) seen = state(unread - 1 - lane_index());
        if (__all_sync(whole_warp, seen != 0)) break;
      }
      const unsigned totals = __ballot_sync(whole_warp, seen >= so_far);
      if (votes_below(totals) == 0) sum += seen & (own - 1);
      complete = totals;
    }
    if (in_place_) __threadfence();
    sum = warp_sum(sum);
    __syncwarp();  // lane 0 speaks for what all the lanes have seen
    if (in_place_) __threadfence();
    if (lane_index() == 0) state(tile) = so_far | (sum + selected);
    return sum;
  }

 private:
  static constexpr word own = word{1} << 62;     // the count is of this tile
  static constexpr word so_far = word{1} << 63;  // of this tile and all before it

  [[nodiscard]] __device__ volatile word& state(size_t tile) const { return words_[1 + tile]; }

  word* words_;
  bool in_place_;
  unsigned window_ = static_cast<unsigned>(size_limit{warp_size, 1}());
};

// Writes `count` items of a tile in shared memory to `first`, or as many as fit.
template <unsigned Threads, class Output, class Item>
__device__ __forceinline__ void write_group(const Output& out, size_t first, const Item* items,
                                            unsigned count) {
  const auto fit = static_cast<unsigned>(fitting(out, first, count));
  if (fit == 0) return;
  const auto to = advanced(out, first);
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < fit; i += Threads) store(to, i, items[i]);
}

template <class Items, class Selector, class Selected, class Rest, class Count,
          class Tile = one_pass_tile<typename Items::value_type>>
__global__ __launch_bounds__(Tile::threads, Tile::resident_blocks) void split_tiles(
    Items input, Selector selects, size_t tiles, look_back earlier, Selected selected, Rest rest,
    Count count) {
  using item = typename Items::value_type;
  constexpr bool keeps_rest = !std::is_same_v<Rest, discard_output>;
  __shared__ uninitialized<item, Tile::staged ? Tile::size : 1> grouped;
  __shared__ size_t ticket;
  __shared__ size_t before;

#pragma unroll 1
  for (size_t turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    if (threadIdx.x == 0) ticket = earlier.take_tile();
    __syncthreads();
    const size_t index = ticket;
    const size_t first = index * Tile::size;
    Tile tile{};
    tile.load(input, first, input.size());
    const tile_votes<Tile> votes(tile.choices(selects, first));
    if (threadIdx.x == 0) earlier.publish_own(index, votes.total);

    // Grouping the tile gives the earlier blocks time to publish.
    if constexpr (Tile::staged) {
      votes.rank(tile, [&](unsigned rank, const item& held) {
        if (keeps_rest || rank < votes.total) grouped.set(rank, held);
      });
    }
    if (warp_index() == 0) {
      const size_t sum = earlier.selected_before(index, votes.total);
      if (threadIdx.x == 0) before = sum;
      if (threadIdx.x == 0 && index == tiles - 1)
        store(count, 0, static_cast<std::int64_t>(sum + votes.total));
    }
    __syncthreads();

    if constexpr (Tile::staged) {
      write_group<Tile::threads>(selected, before, &grouped[0], votes.total);
      write_group<Tile::threads>(rest, first - before, &grouped[0] + votes.total,
                                 tile.count - votes.total);
    } else {
      votes.rank(tile, [&](unsigned rank, const item& held) {
        const size_t place =
            rank < votes.total ? before + rank : first - before + (rank - votes.total);
        if (rank < votes.total) {
          if (place < room_in(selected)) store(selected, place, held);
        } else if (rank < tile.count && place < room_in(rest)) {
          store(rest, place, held);
        }
      });
    }
  }
}

}  // namespace lanewise::detail
