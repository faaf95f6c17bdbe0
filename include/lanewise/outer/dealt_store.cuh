// Stores the products of segments of any shape, a pair for each lane.
#pragma once

#include "lanewise/outer/slots.cuh"

namespace lanewise::detail {

// A slot is a pair, whose position is its number less the segments that were closed before it.
using store_slots = slot_rule<1, false, true>;

template <class Product, class Dealer, class Output, class Offsets>
__global__ __launch_bounds__(dealt_threads, 6) void store_dealt(Product pairs, Dealer dealer,
                                                                Output out, Offsets offsets) {
  if (blockIdx.x == 0 && threadIdx.x == 0) store(offsets, 0, std::int64_t{0});
  dealer.deal(pairs, [&](const slot& given) {
    const size_t position = given.number - given.segment;
    if (given.closes) store(offsets, given.segment + 1, static_cast<std::int64_t>(position));
    if (given.has_pairs && position < room_in(out)) {
      store(out, position, pairs.f(pairs.a[given.row], pairs.b[given.column]));
    }
  });
}

}  // namespace lanewise::detail
