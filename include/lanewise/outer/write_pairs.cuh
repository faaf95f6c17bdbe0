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
  const auto write = [&](size_t k, bool to_rows, bool to_columns) {
    const pair_position next = pair(k);
    if (to_rows) store(rows, k, static_cast<std::int64_t>(next.row));
    if (to_columns) store(columns, k, static_cast<std::int64_t>(next.column));
  };
  unsigned k = lane_index() - place % warp_size;  // wraps round in the lanes before `place`
  if (k < count) write(k, k < row_room, k < column_room);
  constexpr unsigned batch = 4;
#pragma unroll 1
  for (k += warp_size; k + (batch - 1) * warp_size < lesser(row_room, column_room);
       k += batch * warp_size) {
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) write(size_t{k} + i * warp_size, true, true);
  }
#pragma unroll 1
  for (; k < count; k += warp_size) write(k, k < row_room, k < column_room);
  __syncwarp();
}

}  // namespace lanewise::detail
