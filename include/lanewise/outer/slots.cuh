// The work of segments of any shape, as slots that are dealt evenly to warps, 32 at a step.
//
// A row's columns are cut into pieces, and a segment has a slot for each piece of each row. One
// more slot closes a segment that has no other, so that empty segments too are shared out.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

inline constexpr unsigned dealt_threads = 256;
inline constexpr unsigned dealt_warps = dealt_threads / warp_size;

// What a kernel wants of its slots: the most columns of one, whether a row without columns still
// has one, and whether every segment ends in a closing slot.
template <unsigned Piece, bool EveryRow = false, bool ClosesAll = false>
struct slot_rule {
  static constexpr unsigned piece = Piece;
  static constexpr bool closes_all = ClosesAll;

  LANEWISE_INLINE static size_t pieces(size_t columns, unsigned most = Piece) {
    return greater(divide_up(columns, most), EveryRow ? 1 : 0);
  }

  LANEWISE_INLINE static size_t slots(size_t rows, size_t columns) {
    return ClosesAll ? rows * pieces(columns) + 1 : greater(rows * pieces(columns), 1);
  }
};

// What a lane is given at a step. At most one of the flags is set.
struct slot {
  bool has_pairs;
  bool closes;
  size_t number;
  size_t segment;
  size_t segment_start;  // the number of its first slot
  size_t first_row;      // of the segment
  extent columns;        // of the segment
  size_t row;            // in `a`
  size_t column;         // the piece's first, in `b`
  unsigned piece;        // the most columns that it has

  [[nodiscard]] __device__ size_t columns_left() const {
    return columns.begin + columns.size - column;
  }
  [[nodiscard]] __device__ unsigned size() const {
    return has_pairs ? static_cast<unsigned>(lesser(columns_left(), piece)) : 0;
  }
};

// Each warp of the grid has a chunk of the slots.
struct warp_chunks {
  __device__ explicit warp_chunks(size_t slots) : slots(slots) {
    const unsigned in_a_step = gridDim.x * dealt_threads;
    size = (slots + in_a_step - 1) / in_a_step * warp_size;
  }

  [[nodiscard]] __device__ static unsigned mine() {
    return blockIdx.x * dealt_warps + warp_index();
  }
  [[nodiscard]] __device__ size_t first() const { return lesser(mine() * size, slots); }
  [[nodiscard]] __device__ size_t end() const { return lesser(first() + size, slots); }

  size_t slots;
  size_t size;
};

}  // namespace lanewise::detail
