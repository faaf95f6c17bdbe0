// Stores a product without segments, whatever its shape, in aligned 16-byte words.
//
// The output is cut into packs of items that make whole words, with no regard for rows. After a
// period of rows the packs fall on the same columns again. So a thread reads the items of `b` for
// one pack, and stores that pack in several periods.
#pragma once

#include <numeric>

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/gpu/launch.cuh"
#include "lanewise/outer/product.hpp"

namespace lanewise::detail {

// The widest word whose packs, and whose items of `b`, fit a thread's registers; or 0.
constexpr size_t widest_word(size_t item_bytes, size_t column_bytes) {
  for (size_t word = 16; word >= 4; word /= 2) {
    const size_t bytes = word / std::gcd(word, item_bytes) * item_bytes;
    if (bytes <= 128 && bytes / item_bytes * column_bytes <= 192) return word;
  }
  return 0;
}

template <class Product, class Output>
struct pack_shape {
  using item = stored_t<Output, term_t<Product>>;

  static constexpr size_t word_bytes =
      (is_dense<Output> || is_pitched<Output>) && std::is_trivially_copyable_v<item>
          ? widest_word(sizeof(item), sizeof(typename Product::column_item))
          : 0;
  static constexpr unsigned items = greater(word_bytes / std::gcd(word_bytes, sizeof(item)), 1);
  static constexpr unsigned words = word_bytes == 0 ? 0 : items * sizeof(item) / word_bytes;
  using word =
      std::conditional_t<word_bytes == 16, uint4,
                         std::conditional_t<word_bytes == 8, unsigned long long, unsigned>>;
};

struct store_tiling {
  static constexpr unsigned threads = 256;
  static constexpr size_limit most_rounds{8, 4};
  static constexpr size_limit band_row{256, 4};
  static constexpr size_limit long_row{256, 256};
  static constexpr size_limit least_rounds{4, 2};
  static constexpr size_limit least_for_block{4, 2};
  static constexpr size_limit tiles_to_fill_a_device{2048, 2};
  static constexpr size_t line_bytes = 128;

  // The output's rows lie `pitch` items apart. Packs count them as `width` long, which leaves out
  // as much padding as keeps them aligned.
  size_t pitch;
  size_t width;
  divisor by_width;
  size_t head = 0;  // the items before the first pack
  bool in_words = false;

  size_t period;  // in rows
  size_t packs;   // in a period
  unsigned rounds;
  size_t tiles;
  size_t blocks;
  // Neighbouring blocks take a period's rows in turn, so that they find `b` in the cache.
  size_t stripes;
  size_t turns;
  divisor by_turns;
  size_t stripe_tiles;
  divisor by_stripes;
  divisor by_stripe_tiles;
};

template <class Shape, class Output>
store_tiling plan_store(size_t rows, size_t columns, const Output& out) {
  constexpr size_t item_bytes = sizeof(typename Shape::item);
  store_tiling plan{.pitch = columns, .width = columns};
  if constexpr (Shape::words != 0) {
    const auto address = reinterpret_cast<std::uintptr_t>(out.items);
    plan.in_words = address % std::gcd(item_bytes, Shape::word_bytes) == 0;
    if constexpr (is_pitched<Output>) {
      if (out.pitch != out.length * item_bytes) {
        plan.in_words &= out.length == columns && out.pitch % item_bytes == 0;
        if (plan.in_words) plan.pitch = out.pitch / item_bytes;
        plan.width += (plan.pitch - columns) % (2 * Shape::items);
      }
    }
    if (plan.in_words) {
      const bool reaches_line = address % std::gcd(item_bytes, plan.line_bytes) == 0;
      const size_t alignment =
          reaches_line && plan.pitch == columns ? plan.line_bytes : Shape::word_bytes;
      while ((address + plan.head * item_bytes) % alignment != 0) ++plan.head;
    }
  }
  plan.by_width = divisor(plan.width);

  const size_t tile_items = plan.threads * Shape::items;
  const size_t tiles = divide_up(rows * plan.width, tile_items);
  const size_t rounds = lesser(tiles / plan.tiles_to_fill_a_device() + 1,
                               plan.most_rounds() * divide_up(Shape::items, 4));
  // A period is at least whole packs. Better are whole cache lines, and tiles with few idle
  // threads.
  plan.period = Shape::items / std::gcd(plan.width, size_t{Shape::items});
  const auto is_good = [&](size_t items) {
    return items % tile_items == 0 ||
           (items > 32 * tile_items && items * item_bytes % plan.line_bytes == 0);
  };
  while (!is_good(plan.period * plan.width) &&
         plan.period * (plan.period * plan.width * item_bytes % plan.line_bytes == 0
                            ? rounds
                            : lesser(rounds, plan.least_rounds())) <
             rows) {
    plan.period *= 2;
  }

  const size_t periods = divide_up(rows, plan.period);
  const size_t bands = divide_up(periods, rounds);
  plan.rounds = static_cast<unsigned>(divide_up(periods, bands));
  plan.packs = divide_up(lesser(plan.period, rows) * plan.width, Shape::items);
  plan.stripes = plan.width > plan.long_row() * tile_items ? lesser(plan.period, rows) : 1;
  plan.stripe_tiles = divide_up(divide_up(plan.packs, plan.threads), plan.stripes);
  plan.tiles = bands * plan.stripes * plan.stripe_tiles;
  plan.blocks =
      divide_up(plan.tiles, divide_up(lesser(rounds, plan.least_for_block()), plan.rounds));
  plan.turns = plan.width > plan.band_row() * tile_items ? bands : 1;
  plan.by_turns = divisor(plan.turns);
  plan.by_stripes = divisor(plan.stripes);
  plan.by_stripe_tiles = divisor(plan.stripe_tiles);
  return plan;
}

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
  for (size_t tile = blockIdx.x; tile < tiling.tiles; tile += gridDim.x) {
    const size_t turn = tile / tiling.by_stripes;
    const size_t along = turn / tiling.by_turns;
    const size_t later = along / tiling.by_stripe_tiles;
    const size_t band = later + turn - along * tiling.turns;
    const size_t in_period = (tile - turn * tiling.stripes - later) * tiling.stripe_tiles + along;
    const size_t pack = in_period * tiling.threads + threadIdx.x;
    const size_t first = tiling.head + pack * pack_shape<Product, Output>::items;
    const size_t row = first / tiling.by_width;
    store_rounds(pairs, out, tiling,
                 pack < tiling.packs ? band * tiling.rounds * tiling.period + row : pairs.a.size(),
                 first - row * tiling.width);
  }
  if (blockIdx.x == 0 && threadIdx.x < tiling.head) {
    const size_t row = threadIdx.x / tiling.by_width;
    store_singly(pairs, out, tiling.width, row, threadIdx.x - row * tiling.width, 1);
  }
}

}  // namespace lanewise::detail
