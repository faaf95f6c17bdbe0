// Tests every pair of a large product without segments, with its rows in registers, and keeps the
// answers as bits.
#pragma once

#include "lanewise/gpu/registers.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

// A cell is a stretch of one row, and a warp's tile is a cell of each of 8 rows. At a step the warp
// tests 4 groups of 32 columns, and bit `4 * row + group` of a lane's word holds an answer.
//
// A tile's words in scratch: for each step, the lanes whose word is not 0; for each step, how many
// such words came before it; then those words.
struct bit_tiling {
  static constexpr unsigned threads = 128;
  static constexpr unsigned warps = threads / warp_size;
  static constexpr unsigned height = 8;
  static constexpr unsigned groups = 4;
  static constexpr unsigned step = groups * warp_size;

  unsigned steps;  // of a cell, at most one for each lane
  size_t across;   // the cells of a row
  divisor by_across;
  extent rows;  // of this band of the product

  [[nodiscard]] LANEWISE_INLINE unsigned cell() const { return steps * step; }
  [[nodiscard]] LANEWISE_INLINE size_t cells() const { return rows.size * across; }
  [[nodiscard]] LANEWISE_INLINE size_t tiles() const {
    return divide_up(rows.size, height) * across;
  }
  [[nodiscard]] LANEWISE_INLINE unsigned words_for_tile() const { return steps * (2 + warp_size); }

  // The answers for one of a tile's rows.
  __device__ static unsigned of_row(unsigned word, unsigned row) {
    return word >> row * groups & low_bits(groups);
  }
};

struct alignas(8) cell_summary {
  unsigned count;  // of the pairs that pass
  unsigned steps;  // a bit for each that has any
};

// How many bits of each four are set.
__device__ inline unsigned count_by_fours(unsigned bits) {
  bits -= bits >> 1 & 0x55555555U;
  return (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
}

template <class Product>
__global__ __launch_bounds__(bit_tiling::threads) void test_tiles(Product pairs, bit_tiling tiling,
                                                                  unsigned* words,
                                                                  cell_summary* cells) {
  // Neighbouring warps take the same columns, which they then find in the cache.
  const auto down = static_cast<unsigned>((tiling.rows.size + tiling.height - 1) / tiling.height);
  const unsigned across = (blockIdx.x * tiling.warps + warp_index()) / down;
  const size_t first_row =
      size_t{(blockIdx.x * tiling.warps + warp_index()) % down} * tiling.height;
  if (across >= tiling.across) return;
  const auto height = static_cast<unsigned>(lesser(tiling.rows.size - first_row, tiling.height));
  const size_t first_column = size_t{across} * tiling.cell();
  const auto width = static_cast<unsigned>(lesser(pairs.b.size() - first_column, tiling.cell()));
  const auto columns = advanced(pairs.b, first_column);
  uninitialized<typename Product::row_item, bit_tiling::height> held;
#pragma unroll
  for (unsigned i = 0; i < tiling.height; ++i) {
    held.set(i, pairs.a[tiling.rows.begin + first_row + lesser(i, height - 1)]);
  }

  words += (first_row / tiling.height * tiling.across + across) * tiling.words_for_tile();
  unsigned* kept_words = words + 2 * tiling.steps;
  unsigned kept = 0;
  unsigned lanes_of_step = 0;  // lane s remembers step s
  unsigned bits_of_step = 0;
  unsigned even_rows = 0;  // a count in each byte
  unsigned odd_rows = 0;
  const auto test_step = [&](unsigned step, unsigned wanted, const auto& column) {
    unsigned passed = 0;
#pragma unroll
    for (unsigned group = 0; group < tiling.groups; ++group) {
      const auto item = column(group * warp_size);
#pragma unroll
      for (unsigned i = 0; i < tiling.height; ++i) {
        add_if(pairs.f(held[i], item), 1U << (i * tiling.groups + group), passed);
      }
    }
    passed &= wanted;
    const unsigned lanes = __ballot_sync(whole_warp, passed != 0);
    if (lanes == 0) return;
    if (passed != 0) kept_words[kept + votes_below(lanes)] = passed;
    kept += __popc(lanes);
    const unsigned anywhere = warp_or(passed);
    if (lane_index() == step) lanes_of_step = lanes, bits_of_step = anywhere;
    const unsigned fours = count_by_fours(passed);
    even_rows += fours & 0x0f0f0f0fU;
    odd_rows += fours >> 4 & 0x0f0f0f0fU;
  };

  const unsigned real_rows = low_bits(height * tiling.groups);
  const unsigned steps = width / tiling.step;
#pragma unroll 1
  for (unsigned step = 0; step < steps; ++step) {
    const auto mine = advanced(columns, step * tiling.step + lane_index());
    test_step(step, real_rows, [&](unsigned j) { return mine[j]; });
  }
  if (width % tiling.step != 0) {
    const unsigned first = steps * tiling.step + lane_index();
    const unsigned real_groups = low_bits((width + warp_size - 1 - first) / warp_size);
    test_step(steps, real_rows & real_groups * 0x11111111U,
              [&](unsigned j) { return columns[lesser(first + j, width - 1)]; });
  }

  const unsigned own = __popc(lanes_of_step);
  const unsigned before = warp_running_sum(own) - own;
  if (lane_index() < tiling.steps) {
    words[lane_index()] = lanes_of_step;
    words[tiling.steps + lane_index()] = before;
  }
  cell_summary mine{};
#pragma unroll
  for (unsigned i = 0; i < tiling.height; ++i) {
    const cell_summary cell{warp_sum((i % 2 == 0 ? even_rows : odd_rows) >> i / 2 * 8 & 0xffU),
                            __ballot_sync(whole_warp, tiling.of_row(bits_of_step, i) != 0)};
    if (lane_index() == i) mine = cell;
  }
  if (lane_index() < height) cells[(first_row + lane_index()) * tiling.across + across] = mine;
}

}  // namespace lanewise::detail
