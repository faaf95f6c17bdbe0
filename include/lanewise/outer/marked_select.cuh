// Selects from a large product without segments. A first kernel tests every pair with its rows in
// registers. It counts the pairs that pass in each cell, a stretch of one row, and marks the groups
// of 32 that hold any. The second tests only those groups again, and lists their pairs.
#pragma once

#include "lanewise/gpu/registers.cuh"
#include "lanewise/gpu/running_sums.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

// A warp's tile is a cell of each of 8 rows. At a step it tests 4 groups in each, and bit
// `4 * row + group` of that step's word is their mark.
struct mark_tiling {
  static constexpr unsigned threads = 128;
  static constexpr unsigned warps = threads / warp_size;
  static constexpr unsigned height = 8;
  static constexpr unsigned groups = 4;
  static constexpr unsigned step = groups * warp_size;
  static constexpr unsigned cell = warp_size * step;

  extent rows;    // of this band of the product
  size_t across;  // cells
  divisor by_across;
};

// How many bits of each four are set.
__device__ inline unsigned count_by_fours(unsigned bits) {
  bits -= bits >> 1 & 0x55555555U;
  return (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
}

template <class Product>
__global__ __launch_bounds__(mark_tiling::threads) void mark_tiles(Product pairs,
                                                                   mark_tiling tiling,
                                                                   unsigned* marks,
                                                                   std::uint16_t* counts) {
  // Neighbouring warps take the same columns, which they then find in the cache.
  const size_t down = blockIdx.x / tiling.by_across;
  const size_t across = blockIdx.x - down * tiling.across;
  const size_t first_row = (down * tiling.warps + warp_index()) * tiling.height;
  if (first_row >= tiling.rows.size) return;
  const auto height = static_cast<unsigned>(lesser(tiling.rows.size - first_row, tiling.height));
  const auto width =
      static_cast<unsigned>(lesser(pairs.b.size() - across * tiling.cell, tiling.cell));
  const auto columns = advanced(pairs.b, across * tiling.cell);
  uninitialized<typename Product::row_item, mark_tiling::height> held;
#pragma unroll
  for (unsigned i = 0; i < tiling.height; ++i) {
    held.set(i, pairs.a[tiling.rows.begin + first_row + lesser(i, height - 1)]);
  }

  unsigned my_marks = 0;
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
    const unsigned anywhere = warp_or(passed);
    if (lane_index() == step) my_marks = anywhere;
    const unsigned fours = count_by_fours(passed);
    even_rows += fours & 0x0f0f0f0fU;
    odd_rows += fours >> 4 & 0x0f0f0f0fU;
  };

  const unsigned real_rows = low_bits(height * tiling.groups);
  const unsigned steps = width / tiling.step;
#pragma unroll 2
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

  marks[(first_row / tiling.height * tiling.across + across) * warp_size + lane_index()] = my_marks;
#pragma unroll
  for (unsigned i = 0; i < tiling.height; ++i) {
    const unsigned count = warp_sum((i % 2 == 0 ? even_rows : odd_rows) >> i / 2 * 8 & 0xffU);
    if (lane_index() == 0 && i < height) counts[(first_row + i) * tiling.across + across] = count;
  }
}

// The first cell also counts the pairs of the earlier bands.
struct cell_count {
  const std::uint16_t* counts;
  const size_t* earlier;

  __device__ size_t operator()(size_t cell) const {
    return cell != 0 ? counts[cell - 1] : earlier != nullptr ? *earlier : 0;
  }
};

// A warp for each cell, whose pairs go to the places from `places[cell]` up to the next.
template <class Product, class List>
__global__ __launch_bounds__(mark_tiling::threads) void list_marked(Product pairs,
                                                                    mark_tiling tiling,
                                                                    const unsigned* marks,
                                                                    const size_t* places,
                                                                    size_t* so_far, List list) {
  const size_t cell = size_t{blockIdx.x} * tiling.warps + warp_index();
  const size_t cells = tiling.rows.size * tiling.across;
  if (cell >= cells) return;
  const size_t in_band = cell / tiling.by_across;
  const size_t across = cell - in_band * tiling.across;
  const size_t row = tiling.rows.begin + in_band;
  size_t place = places[cell];
  const size_t end = places[cell + 1];
  const unsigned word =
      marks[(in_band / tiling.height * tiling.across + across) * warp_size + lane_index()];
  const auto item = pairs.a[row];
  if (cell == cells - 1 && lane_index() == 0) {
    *so_far = end;
    if (row == pairs.a.size() - 1) list.finish(end);
  }
  if (place == end || place >= list.room()) return;

  const size_t first_column = across * tiling.cell;
  const auto width = static_cast<unsigned>(lesser(pairs.b.size() - first_column, tiling.cell));
  const auto columns = advanced(pairs.b, first_column);
  const unsigned my_marks =
      word >> in_band % tiling.height * tiling.groups & low_bits(tiling.groups);
#pragma unroll 1
  for (unsigned steps = __ballot_sync(whole_warp, my_marks != 0); steps != 0; steps &= steps - 1) {
    const unsigned step = __ffs(steps) - 1;
#pragma unroll 1
    for (unsigned groups = value_in_lane(my_marks, step); groups != 0; groups &= groups - 1) {
      const unsigned j = step * tiling.step + (__ffs(groups) - 1) * warp_size + lane_index();
      const bool passes = j < width && pairs.f(item, columns[j]);
      const unsigned votes = __ballot_sync(whole_warp, passes);
      if (passes) list.put(place + votes_below(votes), 0, row, 0, first_column + j);
      place += __popc(votes);
    }
  }
}

}  // namespace lanewise::detail
