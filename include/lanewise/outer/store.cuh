// Stores a product without segments, whatever its shape, in aligned words.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/outer/store_plan.cuh"

namespace lanewise::detail {

template <class Product, class Output>
struct store_pair {
  numbered_pairs<Product> terms;
  Output out;

  __device__ void operator()(size_t number) const { store(out, number, terms[number]); }
};

// Stores `count` items one by one, leaving out what is padding or past the end.
template <class Product, class Output>
__device__ void store_singly(const Product& pairs, const Output& out, size_t width, size_t row,
                             size_t column, unsigned count) {
#pragma unroll 1
  for (; count != 0 && row < pairs.a.size(); --count) {
    if (column < pairs.b.size()) {
      store(out, row * pairs.b.size() + column, pairs.f(pairs.a[row], pairs.b[column]));
    }
    if (++column == width) column = 0, ++row;
  }
}

// A pack of several words goes through shared memory, so that a warp's stores still lie side by
// side. The whole warp must then call this, with neighbouring packs.
template <class Shape, class Pack>
__device__ __forceinline__ void store_pack(const Pack& pack, typename Shape::item* place) {
  using word = typename Shape::word;
  word words[Shape::words];
  __builtin_memcpy(words, &pack, sizeof(words));
  auto* to = reinterpret_cast<word*>(place);
  if constexpr (Shape::words == 1) {
    __stcs(to, words[0]);
  } else {
    __shared__ word staged[store_tiling::threads * Shape::words];
#pragma unroll
    for (unsigned k = 0; k < Shape::words; ++k) staged[threadIdx.x * Shape::words + k] = words[k];
    __syncwarp();
    const unsigned back = lane_index() * (Shape::words - 1);
#pragma unroll
    for (unsigned k = 0; k < Shape::words; ++k) {
      __stcs(to - back + k * warp_size, staged[threadIdx.x * Shape::words - back + k * warp_size]);
    }
    __syncwarp();
  }
}

// The items of `b` for a pack that starts at `column`, and goes on in the next rows if it must.
template <class Product, class Shape>
class pack_columns {
 public:
  using pack = uninitialized<typename Shape::item, Shape::items>;

  // For the whole warp.
  __device__ __forceinline__ pack_columns(const Product& pairs, size_t column)
      : in_one_row_(__all_sync(whole_warp, column + Shape::items <= pairs.b.size()) != 0) {
    if (in_one_row_) {
      const auto items = advanced(pairs.b, column);
#pragma unroll
      for (unsigned k = 0; k < Shape::items; ++k) held_.set(k, items[k]);
      return;
    }
    size_t j = lesser(column, pairs.b.size() - 1);
#pragma unroll
    for (unsigned k = 0; k < Shape::items; ++k, ++j) {
      if (j == pairs.b.size()) j = 0, new_rows_ |= 1U << k;
      held_.set(k, pairs.b[j]);
    }
  }

  [[nodiscard]] __device__ unsigned further_rows() const { return __popc(new_rows_); }

  // Returning the pack instead would have nvcc take it apart into bytes.
  __device__ __forceinline__ void fill(pack& items, const Product& pairs, size_t row) const {
    const auto rows = advanced(pairs.a, row);
    if (Shape::items == 1 || in_one_row_) {
      const auto only = rows[0];
      return fill_from(items, pairs, [&](unsigned /*k*/) { return only; });
    }
    if (Shape::items > 4 && pairs.b.size() >= Shape::items) {
      const auto upper = rows[0];
      const auto lower = rows[new_rows_ != 0 ? 1 : 0];
      return fill_from(items, pairs,
                       [&](unsigned k) { return ((new_rows_ - 1) >> k & 1) != 0 ? upper : lower; });
    }
    return fill_from(items, pairs, [&](unsigned k) {
      return rows[k == 0 ? 0 : __popc(new_rows_ & low_bits(k + 1))];
    });
  }

 private:
  template <class Rows>
  __device__ __forceinline__ void fill_from(pack& items, const Product& pairs,
                                            const Rows& row_item) const {
#pragma unroll
    for (unsigned k = 0; k < Shape::items; ++k) {
      items.set(k, static_cast<typename Shape::item>(pairs.f(row_item(k), held_[k])));
    }
  }

  uninitialized<typename Product::column_item, Shape::items> held_;
  unsigned new_rows_ = 0;  // bit k: item k is the first of a row
  bool in_one_row_;
};

// How many items of the pack at `column` may be stored together: all, those before the padding of
// its row, or none.
template <class Shape>
__device__ unsigned solid_items(const pack_grid& grid, size_t columns, size_t column) {
  if (grid.pitch == columns) return Shape::words == 0 || grid.in_words ? Shape::items : 0;
  if (column >= columns || column + Shape::items > grid.width) return 0;
  const auto solid = static_cast<unsigned>(lesser(columns - column, Shape::items));
  if constexpr (Shape::words > 1) {
    if (solid < Shape::items || column < lane_index() * Shape::items) return 0;
  }
  return solid;
}

// Stores the pack at `row` and `column`, and those below it in the later rounds.
template <class Product, class Output>
__device__ __forceinline__ void store_rounds(const Product& pairs, const Output& out,
                                             const store_tiling& tiling, size_t row,
                                             size_t column) {
  using shape = pack_shape<Product, Output>;
  const pack_columns<Product, shape> columns(pairs, column);
  const unsigned solid = solid_items<shape>(tiling, pairs.b.size(), column);
  const size_t end =
      solid == 0 ? 0 : pairs.a.size() - lesser<size_t>(columns.further_rows(), pairs.a.size());
#pragma unroll 1
  for (unsigned round = 0; round < tiling.rounds; ++round, row += tiling.period) {
    if (shape::words > 1 ? __any_sync(whole_warp, row >= end) != 0 : row >= end) {
      store_singly(pairs, out, tiling.width, row, column, shape::items);
      continue;
    }
    uninitialized<typename shape::item, shape::items> pack;
    columns.fill(pack, pairs, row);
    const size_t place = row * tiling.pitch + column;
    if constexpr (shape::words == 0) {
      out.store(place, pack[0]);
    } else if (!is_pitched<Output> || solid == shape::items) {
      store_pack<shape>(pack, out.items + place);
    } else {
#pragma unroll
      for (unsigned k = 0; k < shape::items; ++k) {
        if (k < solid) assign(out.items[place + k], pack[k]);
      }
    }
  }
}

template <class Product, class Output>
__global__ __launch_bounds__(store_tiling::threads) void store_product(Product pairs,
                                                                       store_tiling tiling,
                                                                       Output out) {
#pragma unroll 1
  for (size_t block = blockIdx.x; block < tiling.blocks; block += gridDim.x) {
    size_t band = block / tiling.by_line;
    size_t tile = (block - band * tiling.in_line) * tiling.tiles_for_block;
    if (tiling.goes_down) {
      const size_t along = band;
      const size_t down = block - along * tiling.in_line;
      band = down / tiling.by_stripes;
      tile = (down - band * tiling.stripes) * tiling.stripe_tiles + along * tiling.tiles_for_block;
    }
    const size_t first_row = band * tiling.rounds * tiling.period;
    size_t pack = tile * tiling.threads + threadIdx.x;
#pragma unroll 1
    for (unsigned k = 0; k < tiling.tiles_for_block; ++k, pack += tiling.threads) {
      const size_t first = tiling.head + pack * pack_shape<Product, Output>::items;
      const size_t row = first / tiling.by_width;
      store_rounds(pairs, out, tiling, pack < tiling.packs ? first_row + row : pairs.a.size(),
                   first - row * tiling.width);
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < tiling.head) {
    const size_t row = threadIdx.x / tiling.by_width;
    store_singly(pairs, out, tiling.width, row, threadIdx.x - row * tiling.width, 1);
  }
}

}  // namespace lanewise::detail
