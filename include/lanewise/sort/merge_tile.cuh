// Merges two sorted runs, a tile of the result at a time. Of keys that tie, the left run's go
// first.
#pragma once

#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/gpu/registers.cuh"
#include "lanewise/sort/buffers.cuh"

namespace lanewise::detail {

template <class Job>
struct merge_shape {
  static constexpr unsigned threads = 256;
  static constexpr int per_thread = sizeof(typename Job::word) == 8 ? 8 : 16;
  static constexpr unsigned tile = threads * per_thread;
};

// The right run follows the left one in a buffer.
struct run_pair {
  size_t begin;
  size_t left;
  size_t right;
};

// More would take fewer steps, but read as much as the merge itself.
inline constexpr unsigned lanes_per_search = 4;

// How many of the first `merged` keys of the result are the left run's. Each group of a warp's
// lanes has its own `merged`.
template <class Job>
__device__ size_t taken_from_left(const Job& job, const typename Job::word* words,
                                  const run_pair& pair, size_t merged) {
  const auto ties = job.ties();
  const auto* const left = words + pair.begin;
  const auto* const right = left + pair.left;
  const unsigned rank = lane_index() % lanes_per_search;
  const unsigned group = low_bits(lanes_per_search) << (lane_index() - rank);
  size_t low = merged - lesser(merged, pair.right);
  size_t high = lesser(merged, pair.left);
  while (__any_sync(whole_warp, low < high)) {
    const size_t step = (high - low) / (lanes_per_search + 1) + 1;
    const size_t probe = low + (rank + 1) * step - 1;
    const bool goes_first = probe < high && ties(left[probe]) <= ties(right[merged - 1 - probe]);
    low += __popc(__ballot_sync(whole_warp, goes_first) & group) * step;
    high = lesser(low + step - 1, high);
  }
  return low;
}

// The keys of one tile of the result. Its slots hold those of the left run, then the right's.
struct merge_tile {
  size_t position;  // of the result
  size_t left_at;
  size_t right_at;  // less `left`, so that a slot can be added to either
  unsigned left;
  unsigned count;

  // The result has `merged` keys before the tile. `taken` says how many are the left run's, before
  // it and after. Whatever those are, the tile lies inside the runs.
  __device__ merge_tile(const run_pair& pair, size_t merged, unsigned size, const size_t* taken)
      : position(pair.begin + merged),
        left_at(pair.begin + taken[0]),
        left(static_cast<unsigned>(lesser(greater(taken[1], taken[0]) - taken[0], size))),
        count(size) {
    right_at = position + pair.left - taken[0] - left;
  }

  [[nodiscard]] __device__ size_t source(unsigned slot) const {
    return (slot < left ? left_at : right_at) + slot;
  }
};

// Puts `words` in order, and says in `slots` where each came from.
template <class Job, class Word>
__device__ __forceinline__ void merge_in_shared(const Job& job, const merge_tile& tile, Word* words,
                                                std::uint16_t* slots) {
  constexpr int per_thread = merge_shape<Job>::per_thread;
  const auto ties = job.ties();
  const auto word_at = [&](unsigned slot) { return words[skewed(slot)]; };
  const unsigned first = afresh(threadIdx.x * per_thread);
  const unsigned before = lesser(first, tile.count);
  unsigned left = partition_point(
      before - lesser(before, tile.count - tile.left), lesser(before, tile.left),
      [&](unsigned i) { return ties(word_at(i)) <= ties(word_at(tile.left + before - 1 - i)); });
  unsigned right = tile.left + before - left;

  // Past the tile's end this takes what lies there, which is then never written.
  Word merged[per_thread];
  unsigned from[per_thread];
  Word next_left = word_at(left);
  Word next_right = word_at(right);
#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    const bool takes_left =
        left < tile.left && (right >= tile.count || ties(next_left) <= ties(next_right));
    merged[i] = takes_left ? next_left : next_right;
    from[i] = takes_left ? left : right;
    const Word next = word_at(from[i] + 1);
    (takes_left ? next_left : next_right) = next;
    (takes_left ? left : right) = from[i] + 1;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < per_thread; ++i) {
    words[skewed(first) + i] = merged[i];
    if constexpr (Job::stable) slots[skewed(first) + i] = static_cast<std::uint16_t>(from[i]);
  }
}

// Calls `use(i, slot, place)` for each of this thread's slots below `count`, which the threads take
// in turn.
template <class Shape, class Use>
__device__ __forceinline__ void for_each_dealt(unsigned count, const Use& use) {
  const unsigned thread = afresh(threadIdx.x);
#pragma unroll
  for (int i = 0; i < Shape::per_thread; ++i) {
    if (i * static_cast<int>(Shape::threads) < static_cast<int>(count - thread)) {
      use(i, size_t{thread} + i * Shape::threads, skewed(thread) + i * skewed(Shape::threads));
    }
  }
}

template <class Job, class Word>
__device__ __forceinline__ void write_merged(const Job& job, const merge_tile& tile,
                                             const Word* words, const std::uint16_t* slots,
                                             const sort_buffer<Job>& from,
                                             const sort_buffer<Job>& to, bool is_last) {
  using shape = merge_shape<Job>;
  using item = typename Job::item;
  write_pass(job, to, is_last, [&](const auto& put_word, [[maybe_unused]] const auto& put_item) {
    // Neighbours in the result were neighbours in their runs, so items need no staging.
    constexpr bool holds_items = Job::stable && sizeof(item) <= 8;
    [[maybe_unused]] packed_value<item> held[holds_items ? shape::per_thread : 1] = {};
    if constexpr (holds_items) {
      for_each_dealt<shape>(tile.count, [&](int i, size_t /*slot*/, unsigned place) {
        held[i].pack(from.items[tile.source(slots[place])]);
      });
    }
    for_each_dealt<shape>(tile.count, [&](int /*i*/, size_t slot, unsigned place) {
      put_word(tile.position + slot, words[place]);
    });
    if constexpr (holds_items) {
      for_each_dealt<shape>(tile.count, [&](int i, size_t slot, unsigned /*place*/) {
        put_item(tile.position + slot, held[i].unpack());
      });
    } else if constexpr (Job::stable) {
#pragma unroll 1
      for (unsigned slot = threadIdx.x; slot < tile.count; slot += shape::threads) {
        put_item(tile.position + slot, from.items[tile.source(slots[skewed(slot)])]);
      }
    }
  });
}

// Writes `part` of the pair's result, counted from its start. That is at most `MostTiles` tiles.
template <int MostTiles, class Job>
__device__ __forceinline__ void merge_part(const Job& job, const sort_buffer<Job>& from,
                                           const sort_buffer<Job>& to, bool is_last,
                                           const run_pair& pair, extent part) {
  using shape = merge_shape<Job>;
  using word = typename Job::word;
  __shared__ word words[skewed(shape::tile + shape::per_thread) + 1];
  __shared__ std::uint16_t slots[Job::stable ? skewed(shape::tile) : 1];
  __shared__ size_t taken[MostTiles + 1];

  const auto size = static_cast<unsigned>(part.size);
  const unsigned tiles = (size + shape::tile - 1) / shape::tile;
  static_assert((MostTiles + 1) * lanes_per_search <= shape::threads);
  if (warp_index() * (warp_size / lanes_per_search) <= tiles) {
    const unsigned i = threadIdx.x / lanes_per_search;
    const size_t found =
        taken_from_left(job, from.words, pair, part.begin + lesser(i * shape::tile, size));
    if (i <= tiles && threadIdx.x % lanes_per_search == 0) taken[i] = found;
  }
  __syncthreads();

  const auto tile_at = [&](unsigned i) {
    return merge_tile(pair, part.begin + i * shape::tile,
                      lesser(size - i * shape::tile, shape::tile), taken + i);
  };
  word loaded[shape::per_thread] = {};
  const auto load = [&](const merge_tile& tile) {
    const word* const left = from.words + tile.left_at;
    const word* const right = from.words + tile.right_at;
    for_each_dealt<shape>(tile.count, [&](int i, size_t slot, unsigned /*place*/) {
      loaded[i] = (static_cast<unsigned>(slot) < tile.left ? left : right)[slot];
    });
  };
  load(tile_at(0));
#pragma unroll 1
  for (unsigned index = 0; index < tiles; ++index) {
    for_each_dealt<shape>(
        shape::tile, [&](int i, size_t /*slot*/, unsigned place) { words[place] = loaded[i]; });
    __syncthreads();
    const merge_tile tile = tile_at(index);
    merge_in_shared(job, tile, words, slots);
    if (index + 1 < tiles) load(tile_at(index + 1));  // in flight while this tile is written
    __syncthreads();

    write_merged(job, tile, words, slots, from, to, is_last);
    // Each thread next overwrites just the words that it has read.
  }
}

}  // namespace lanewise::detail
