// Stores the products of segments of any shape, a pair for each lane.
#pragma once

#include "lanewise/gpu/running_sums.cuh"
#include "lanewise/outer/slots.cuh"

namespace lanewise::detail {

// A slot is a pair, whose position is its number less the segments that were closed before it.
using store_slots = slot_rule<1, false, true>;

template <class Product, class Dealer, class Output, class Offsets>
__global__ __launch_bounds__(dealt_threads, 6) void store_dealt(Product pairs, Dealer dealer,
                                                                Output out, Offsets offsets) {
  // Bad offsets leave no slots to close the segments.
  const size_t zeros = dealer.chunks().slots == 0 ? pairs.segments() + 1 : 1;
  for (size_t i = blockIdx.x * dealt_threads + threadIdx.x; i < zeros;
       i += gridDim.x * dealt_threads) {
    store(offsets, i, std::int64_t{0});
  }
  dealer.deal(pairs, [&](const slot& given) {
    const size_t position = given.number - given.segment;
    if (given.closes) store(offsets, given.segment + 1, static_cast<std::int64_t>(position));
    if (given.has_pairs && position < room_in(out)) {
      store(out, position, pairs.f(pairs.a[given.row], pairs.b[given.column]));
    }
  });
}

// Where only the offsets are wanted, they follow from the running sums of the slots.
template <class Offsets>
struct store_offset {
  const size_t* starts;
  size_t segments;
  Offsets offsets;

  __device__ void operator()(size_t i) const {
    store(offsets, i,
          static_cast<std::int64_t>(starts[segments] == spoilt_sum ? 0 : starts[i] - i));
  }
};

}  // namespace lanewise::detail
