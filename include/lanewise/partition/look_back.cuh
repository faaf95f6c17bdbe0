// How a block learns where its tile's groups go: it looks back at the counts that the blocks of
// earlier tiles have published.
#pragma once

#include "lanewise/gpu/collectives.cuh"

namespace lanewise::detail {

// Word 0 deals out the tiles in the order in which blocks ask, so a block only ever waits for one
// that is running. Then each tile has a word with a count and what that counts. All start at 0.
class look_back {
 public:
  using word = unsigned long long;

  // In place, a tile overwrites earlier ones, so a count also has to say that its tile was read.
  look_back(word* words, bool in_place) : words_(words), in_place_(in_place) {}

  // The block's next tile. Without words there is one block, and one tile. The caller puts a
  // barrier between calls.
  [[nodiscard]] __device__ size_t take_tile(bool is_first) const {
    __shared__ size_t ticket;
    if (threadIdx.x == 0) ticket = words_ == nullptr ? size_t{!is_first} : atomicAdd(words_, 1ULL);
    __syncthreads();
    return ticket;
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
    unsigned totals = 0;
    for (size_t unread = tile; totals == 0; unread -= size_t{windows_at_once} * window_) {
      const auto look = [&](int window) {
        const unsigned back = window * window_ + lane_index();
        return lane_index() < window_ && back < unread ? word{state(unread - 1 - back)} : word{own};
      };
      word seen[windows_at_once];
#pragma unroll
      for (int window = 0; window < windows_at_once; ++window) seen[window] = look(window);
#pragma unroll
      for (int window = 0; window < windows_at_once; ++window) {
        if (totals != 0) break;
        while (__any_sync(whole_warp, seen[window] == 0)) {
          __nanosleep(200);
          seen[window] = look(window);
        }
        totals = __ballot_sync(whole_warp, seen[window] >= so_far);
        if (votes_below(totals) == 0) sum += seen[window] & (own - 1);
      }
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
  static constexpr int windows_at_once = 4;

  [[nodiscard]] __device__ volatile word& state(size_t tile) const { return words_[1 + tile]; }

  word* words_;
  bool in_place_;
  unsigned window_ = static_cast<unsigned>(size_limit{warp_size, 1}());
};

}  // namespace lanewise::detail
