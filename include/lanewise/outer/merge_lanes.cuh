// Merging the states of a block's threads in order.
//
// The block is `teams` teams, a power of two. Thread t is in team t % teams, and its place there is
// its lane, t / teams. A team's lanes hold the states of one result, earliest first.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/outer/fold.hpp"

namespace lanewise::detail {

inline constexpr unsigned fold_threads = 256;

template <class State>
using state_exchange = uninitialized<State, fold_threads>;

// Lane 0 of each team gets the team's state, and the others the identity.
template <class Fold, class State>
__device__ State merge_lanes(const Fold& fold, State state, unsigned teams,
                             state_exchange<State>& exchange) {
  static_assert(sizeof(State) <= 128, "lanewise::reducer: the GPU takes types of up to 128 bytes");
  if (teams == fold_threads) return state;
#pragma unroll 1
  for (unsigned distance = teams; distance < warp_size; distance *= 2) {
    const State later = value_in_lane(state, lane_index() + distance);
    if ((lane_index() & (2 * distance - teams)) == 0) state = fold.merge(state, later);
  }
  __syncthreads();  // the exchange may be in use
  exchange.set(threadIdx.x, state);
  __syncthreads();
  if (threadIdx.x >= teams) return fold.identity();
  const unsigned step = greater(teams, warp_size);
#pragma unroll 1
  for (unsigned other = threadIdx.x + step; other < fold_threads; other += step) {
    state = fold.merge(state, exchange[other]);
  }
  return state;
}

// The state of a lane's share of `count` states, which `lanes` lanes divide in order.
template <class Fold, class States>
__device__ auto merge_share(const Fold& fold, const States& state_at, size_t count, unsigned lane,
                            unsigned lanes) {
  const auto share = static_cast<unsigned>((count + lanes - 1) >> (bit_width(lanes) - 1));
  const size_t end = lesser(size_t{lane + 1} * share, count);
  auto state = fold.identity();
#pragma unroll 4
  for (size_t i = size_t{lane} * share; i < end; ++i) state = fold.merge(state, state_at(i));
  return state;
}

}  // namespace lanewise::detail
