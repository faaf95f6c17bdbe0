// How a warp writes the pairs that it has selected.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

struct alignas(16) pair_position {
  size_t row;
  size_t column;
};

// Writes `pair(k)`, which reads the warp's shared memory, to `place + k` for each k below `count`.
// Each step fills one cache line of an aligned list.
template <class List, class Pairs>
__device__ __forceinline__ void write_pairs(const List& list, size_t place, unsigned count,
                                            const Pairs& pair) {
  const auto row_room = static_cast<unsigned>(fitting(list.rows.out, place, count));
  const auto column_room = static_cast<unsigned>(fitting(list.columns.out, place, count));
  const auto rows = advanced(list.rows.out, place);
  const auto columns = advanced(list.columns.out, place);
  __syncwarp();
  const int first = static_cast<int>(lane_index()) - static_cast<int>(place % warp_size);
#pragma unroll 1
  for (int k = first; k < static_cast<int>(count); k += warp_size) {
    if (k < 0) continue;
    const pair_position next = pair(k);
    if (static_cast<unsigned>(k) < row_room) store(rows, k, static_cast<std::int64_t>(next.row));
    if (static_cast<unsigned>(k) < column_room)
      store(columns, k, static_cast<std::int64_t>(next.column));
  }
  __syncwarp();
}

}  // namespace lanewise::detail
