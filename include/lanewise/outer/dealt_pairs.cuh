// The kernels that take one pair a lane: they store or select the pairs of segments of any shape.
#pragma once

#include "lanewise/outer/dealer.cuh"

namespace lanewise::detail {

template <class Product>
__device__ __forceinline__ auto term_in(const Product& pairs, const slot& given) {
  return pairs.f(pairs.a[given.first_row + given.row], pairs.b[given.columns.begin + given.piece]);
}

template <class Product, class Dealer, class Output, class Offsets>
__global__ __launch_bounds__(dealt_threads) void store_dealt(Product pairs, Dealer dealer,
                                                             Output out, Offsets offsets) {
  if (blockIdx.x == 0 && threadIdx.x == 0) store(offsets, 0, std::int64_t{0});
  dealer.deal(pairs, [&](const slot& given) {
    const size_t position = given.number - given.segment;
    if (given.closes) store(offsets, given.segment + 1, static_cast<std::int64_t>(position));
    if (given.has_pairs && position < room_in(out)) store(out, position, term_in(pairs, given));
  });
}

// How many pairs pass in the warp's chunk.
template <class Product, class Dealer>
__device__ size_t count_chunk(const Product& pairs, const Dealer& dealer) {
  size_t passed = 0;
  dealer.deal(pairs, [&](const slot& given) {
    passed += given.has_pairs && term_in(pairs, given) ? 1 : 0;
  });
  return warp_sum(passed);
}

// `counts` has an item for each block, and then one for each warp.
template <class Product, class Dealer>
__global__ __launch_bounds__(dealt_threads) void count_dealt(Product pairs, Dealer dealer,
                                                             size_t* counts) {
  const size_t of_warp = count_chunk(pairs, dealer);
  if (lane_index() == 0) counts[gridDim.x + warp_chunks::mine()] = of_warp;
  const size_t of_block = block_sum<dealt_threads>(lane_index() == 0 ? of_warp : 0);
  if (threadIdx.x == 0) counts[blockIdx.x] = of_block;
}

// A grid of one block needs no `counts`.
template <class Product, class Dealer, class List>
__global__ __launch_bounds__(dealt_threads) void list_dealt(Product pairs, Dealer dealer,
                                                            const size_t* counts, List list) {
  const size_t passed =
      counts == nullptr ? count_chunk(pairs, dealer) : counts[gridDim.x + warp_chunks::mine()];
  size_t before = 0;
#pragma unroll 4
  for (unsigned other = threadIdx.x; other < blockIdx.x; other += dealt_threads)
    before += counts[other];
  size_t place = block_sum<dealt_threads>(before);
  place += value_in_lane(block_sum_below<dealt_threads>(lane_index() == 0 ? passed : 0), 0);
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == dealt_threads - 1) list.finish(place + passed);
  if (passed == 0 || place >= list.room()) return;

  dealer.deal(pairs, [&](const slot& given) {
    const bool passes = given.has_pairs && term_in(pairs, given);
    const unsigned votes = __ballot_sync(whole_warp, passes);
    if (passes)
      list.put(place + votes_below(votes), given.first_row, given.row, given.columns.begin,
               given.piece);
    place += __popc(votes);
  });
}

}  // namespace lanewise::detail
