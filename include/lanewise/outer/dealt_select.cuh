// Selects from segments of any shape. A lane tests a piece of a row, and keeps the answers as bits.
// A first launch counts each warp's chunk, and a second tests it again and lists its pairs.
#pragma once

#include "lanewise/gpu/dynamic_shared.cuh"
#include "lanewise/outer/slots.cuh"
#include "lanewise/outer/write_pairs.cuh"

namespace lanewise::detail {

// An odd number, which spreads the lanes of a long row over the cache's banks.
inline constexpr unsigned select_piece = 31;
inline constexpr unsigned short_select_piece = 7;
using select_slots = slot_rule<select_piece>;

template <class Product>
__device__ __forceinline__ unsigned test_piece(const Product& pairs, const slot& given) {
  if (given.size() == 0) return 0;
  const auto item = pairs.a[given.row];
  const auto others = advanced(pairs.b, given.column);
  unsigned passed = 0;
#pragma unroll 4
  for (int j = static_cast<int>(given.size()) - 1; j >= 0; --j) {
    passed = 2 * passed + (pairs.f(item, others[j]) ? 1 : 0);
  }
  return passed;
}

// A warp's shared memory. A pair that passes is known by its lane and its place in the piece.
struct found_in_pieces {
  pair_position pieces[warp_size];
  std::uint16_t found[warp_size * select_piece];
};

// Lists the pairs that have `passed` in the warp's slots, and returns how many they are.
template <class List>
__device__ __forceinline__ unsigned list_pieces(const slot& given, unsigned passed,
                                                const List& list, size_t place) {
  found_in_pieces& shared = reinterpret_cast<found_in_pieces*>(dynamic_shared)[warp_index()];
  shared.pieces[lane_index()] = {
      given.row - given.first_row + list.rows.origin(given.first_row),
      given.column - given.columns.begin + list.columns.origin(given.columns.begin)};
  unsigned rank = warp_running_sum(static_cast<unsigned>(__popc(passed)));
  const unsigned count = value_in_lane(rank, warp_size - 1);
#pragma unroll 1
  while (passed != 0) {
    const unsigned highest = bit_width(passed) - 1;
    shared.found[--rank] = lane_index() * warp_size + highest;
    passed ^= 1U << highest;
  }
  write_pairs(list, place, count, [&](size_t k) {
    const pair_position piece = shared.pieces[shared.found[k] / warp_size];
    return pair_position{piece.row, piece.column + shared.found[k] % warp_size};
  });
  return count;
}

// Counts, or with `lists` writes the pairs. One piece of code tests them for both, as two might
// round a predicate's arithmetic differently.
//
// `counts` has an item for each block, and then one for each warp. A grid of one block needs none,
// and does both jobs at once.
template <class Product, class Dealer, class List>
__global__ __launch_bounds__(dealt_threads) void select_dealt(Product pairs, Dealer dealer,
                                                              size_t* counts, bool lists,
                                                              List list) {
  bool counting = !lists || counts == nullptr;
  size_t in_chunk = counting ? 0 : counts[gridDim.x + warp_chunks::mine()];
#pragma unroll 1
  for (;; counting = false) {
    size_t place = 0;
    if (!counting) {
#pragma unroll 4
      for (unsigned other = threadIdx.x; other < blockIdx.x; other += dealt_threads)
        place += counts[other];
      place = block_sum<dealt_threads>(place);
      place += value_in_lane(block_sum_below<dealt_threads>(lane_index() == 0 ? in_chunk : 0), 0);
      if (blockIdx.x == gridDim.x - 1 && threadIdx.x == dealt_threads - 1)
        list.finish(place + in_chunk);
      if (in_chunk == 0 || place >= list.room()) return;
    }
    dealer.deal(pairs, [&](const slot& given) {
      const unsigned passed = test_piece(pairs, given);
      if (counting) {
        place += __popc(passed);
      } else if (__any_sync(whole_warp, passed != 0)) {
        place += list_pieces(given, passed, list, place);
      }
    });
    if (!counting) return;
    in_chunk = warp_sum(place);
    if (!lists) break;
  }
  if (lane_index() == 0) counts[gridDim.x + warp_chunks::mine()] = in_chunk;
  const size_t in_block = block_sum<dealt_threads>(lane_index() == 0 ? in_chunk : 0);
  if (threadIdx.x == 0) counts[blockIdx.x] = in_block;
}

}  // namespace lanewise::detail
