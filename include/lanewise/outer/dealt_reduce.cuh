// Reduces segments of any shape. Each lane folds a piece of a row, and the pieces of a result,
// which are neighbouring slots, merge across lanes, steps and lastly warps.
#pragma once

#include "lanewise/outer/merge_lanes.cuh"
#include "lanewise/outer/slots.cuh"

namespace lanewise::detail {

// Long enough to take most small segments' rows whole. An odd number spreads the lanes of a
// long row over the cache's banks.
inline constexpr unsigned fold_piece = 65;

template <bool Whole>
using fold_slots = slot_rule<fold_piece, true, Whole>;

// What a warp leaves of the results that its chunk shares with others.
template <class State>
struct chunk_ends {
  State head;  // of the result that began in an earlier chunk and ends in this one
  State tail;  // of the result that goes on
  size_t result;
  size_t segment;
  size_t first_chunk;  // of the head; this chunk's own number if there is none
};

// Each lane gets the state of its own and the earlier lanes', back to one that `begins`.
template <class Fold, class State>
__device__ __forceinline__ State merge_since_begin(const Fold& fold, State state, bool begins) {
  const unsigned begun = (__ballot_sync(whole_warp, begins) | 1) & low_bits(lane_index() + 1);
  const unsigned back = lane_index() + 1 - bit_width(begun);
#pragma unroll 1
  for (unsigned distance = 1; __any_sync(whole_warp, back >= distance); distance *= 2) {
    const State earlier = value_in_lane(state, lane_index() - distance);
    if (back >= distance) state = fold.merge(earlier, state);
  }
  return state;
}

template <class Product, class Dealer, class Reduction, class State = typename Reduction::state>
__global__ __launch_bounds__(dealt_threads) void fold_dealt(Product pairs, Dealer dealer,
                                                            Reduction job,
                                                            chunk_ends<State>* ends) {
  constexpr bool whole = Reduction::whole;
  const warp_chunks chunks = dealer.chunks();
  chunk_ends<State>& mine = ends[chunks.mine()];
  if (lane_index() == 0) mine.first_chunk = chunks.mine();
  __syncwarp();

  State carried = job.fold.identity();
  dealer.deal(pairs, [&](const slot& given) {
    const size_t column = given.column - given.columns.begin;
    State state = job.fold.identity();
    if (given.has_pairs) {
      state = fold_row(job.fold, pairs, given.row, given.column, given.size(),
                       job.position(given.row - given.first_row, column, given.columns.size));
    }

    const size_t result = whole ? given.segment : given.row;
    bool finishes = whole ? given.closes : given.has_pairs && given.columns_left() <= fold_piece;
    if (whole || __any_sync(whole_warp, given.has_pairs && given.columns.size > fold_piece)) {
      const size_t first_slot = whole ? given.segment_start : given.number - column / fold_piece;
      const bool is_idle = !given.has_pairs && !given.closes;
      const bool begins = first_slot == given.number || is_idle || (!whole && given.closes);
      if (lane_index() == 0 && !begins) state = job.fold.merge(carried, state);
      state = merge_since_begin(job.fold, state, begins);
      carried = value_in_lane(state, __popc(__ballot_sync(whole_warp, !is_idle)) - 1);
      if (finishes && first_slot < chunks.first()) {
        assign(mine.head, state);
        mine.result = result;
        mine.segment = given.segment;
        mine.first_chunk = first_slot / chunks.size;
        finishes = false;
      }
    }
    if (finishes) job.finish(pairs, result, state, given.first_row, given.columns);
  });
  if (lane_index() == 0) assign(mine.tail, carried);
}

// A warp for each chunk, to finish its head.
template <class Product, class Reduction, class State = typename Reduction::state>
__global__ __launch_bounds__(dealt_threads) void join_chunks(Product pairs, Reduction job,
                                                             const chunk_ends<State>* ends) {
  const chunk_ends<State>& mine = ends[warp_chunks::mine()];
  const size_t first = mine.first_chunk;
  if (first == warp_chunks::mine()) return;
  const auto tail = [&](size_t i) { return ends[first + i].tail; };
  State state = merge_share(job.fold, tail, warp_chunks::mine() - first, lane_index(), warp_size);
  state = merge_since_begin(job.fold, state, false);
  if (lane_index() == warp_size - 1) {
    job.finish(pairs, mine.result, job.fold.merge(state, mine.head), pairs.rows[mine.segment].begin,
               pairs.columns[mine.segment]);
  }
}

}  // namespace lanewise::detail
