// Stores a product without segments, whatever its shape, in aligned words.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/outer/store_plan.cuh"

namespace lanewise::detail {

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

// Stores the pack at `row` and `column`, and those below it in the later rounds.
template <class Product, class Output>
__device__ __forceinline__ void store_rounds(const Product& pairs, const Output& out,
                                             const store_tiling& tiling, size_t row,
                                             size_t column) {
  using shape = pack_shape<Product, Output>;
  using item = typename shape::item;
  const size_t columns = pairs.b.size();
  uninitialized<typename Product::column_item, shape::items> held;
  unsigned new_rows = 0;  // bit k: item k is the first of a row
  const bool in_one_row = __all_sync(whole_warp, column + shape::items <= columns);
  if (in_one_row) {
    const auto items = advanced(pairs.b, column);
#pragma unroll
    for (unsigned k = 0; k < shape::items; ++k) held.set(k, items[k]);
  } else {
    size_t j = lesser(column, columns - 1);
#pragma unroll
    for (unsigned k = 0; k < shape::items; ++k, ++j) {
      if (j == columns) j = 0, new_rows |= 1U << k;
      held.set(k, pairs.b[j]);
    }
  }

  bool is_solid = shape::words == 0 || tiling.in_words;
  unsigned before_padding = 0;
  if (tiling.pitch != columns) {
    is_solid = column + shape::items <= columns;
    if (shape::words == 1 && !is_solid && column < columns &&
        column + shape::items <= tiling.width) {
      before_padding = columns - column;
      is_solid = true;
    }
    if constexpr (shape::words > 1) is_solid &= column >= lane_index() * shape::items;
  }
  const size_t end = pairs.a.size() - lesser<size_t>(__popc(new_rows), pairs.a.size());
#pragma unroll 1
  for (unsigned round = 0; round < tiling.rounds; ++round, row += tiling.period) {
    const bool fits = is_solid && row < end;
    if (shape::words > 1 ? !__all_sync(whole_warp, fits) : !fits) {
      store_singly(pairs, out, tiling.width, row, column, shape::items);
      continue;
    }
    const auto rows = advanced(pairs.a, row);
    uninitialized<item, shape::items> pack;
    if (shape::items == 1 || in_one_row) {
      const auto only = rows[0];
#pragma unroll
      for (unsigned k = 0; k < shape::items; ++k)
        pack.set(k, static_cast<item>(pairs.f(only, held[k])));
    } else if (shape::items > 4 && columns >= shape::items) {
      const auto upper = rows[0];
      const auto lower = rows[new_rows != 0 ? 1 : 0];
#pragma unroll
      for (unsigned k = 0; k < shape::items; ++k) {
        pack.set(
            k, static_cast<item>(pairs.f(((new_rows - 1) >> k & 1) != 0 ? upper : lower, held[k])));
      }
    } else {
#pragma unroll
      for (unsigned k = 0; k < shape::items; ++k) {
        const unsigned below = __popc(new_rows & low_bits(k + 1));
        pack.set(k, static_cast<item>(pairs.f(rows[k == 0 ? 0 : below], held[k])));
      }
    }
    if constexpr (shape::words == 0) {
      out.store(row * columns + column, pack[0]);
    } else if (is_pitched<Output> && before_padding != 0) {
#pragma unroll
      for (unsigned k = 0; k < shape::items; ++k) {
        if (k < before_padding) assign(out.items[row * tiling.pitch + column + k], pack[k]);
      }
    } else {
      store_pack<shape>(pack, out.items + row * tiling.pitch + column);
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
