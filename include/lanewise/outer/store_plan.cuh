// How the GPU tiles a stored product without segments.
//
// The output is cut into packs of items that make whole words, with no regard for rows. After a
// period of rows the packs fall on the same columns again. So a thread reads the items of `b` for
// one pack, and stores that pack in several periods, one a round.
#pragma once

#include <numeric>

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

// The output's rows lie `pitch` items apart. Packs count them as `width` long, which leaves out as
// much padding as keeps them aligned.
struct pack_grid {
  size_t pitch;
  size_t width;
  size_t head = 0;        // the items before the first pack
  bool in_words = false;  // else items are stored one by one
};

// A tile is a pack for each thread of a block, and a band is the periods of all its rounds.
struct store_tiling : pack_grid {
  static constexpr unsigned threads = 256;

  divisor by_width;
  size_t period;  // in rows
  size_t packs;   // in a period
  unsigned rounds;
  unsigned tiles_for_block;
  size_t blocks;

  // Blocks go along a band, or for long rows down all the bands and the rows of their periods. They
  // then find `b` in the cache. `in_line` of them do so before the next go the other way.
  bool goes_down;
  size_t in_line;
  divisor by_line;
  size_t stripes;  // the rows of a period, if going down
  divisor by_stripes;
  size_t stripe_tiles;
};

namespace store_limits {

inline constexpr size_t line_bytes = 128;
inline constexpr size_limit tiles_to_fill_a_device{2048, 2};
// More rounds scatter the stores. A pack that costs more to set up takes a multiple: one of many
// items, or of a row too long for the first-level cache.
inline constexpr size_limit most_rounds{8, 4};
// A block that stores fewer tiles than this is bound by its setting up.
inline constexpr size_limit fewest_rounds{4, 2};
inline constexpr size_limit tiles_of_long_row{256, 4};
inline constexpr size_t tiles_of_long_period = 32;  // whose last may be mostly idle

}  // namespace store_limits

template <class Shape, class Output>
pack_grid align_packs(size_t columns, const Output& out) {
  constexpr size_t item_bytes = sizeof(typename Shape::item);
  pack_grid grid{.pitch = columns, .width = columns};
  if constexpr (Shape::words != 0) {
    const auto address = reinterpret_cast<std::uintptr_t>(out.items);
    const auto reaches = [&](size_t alignment) {
      return address % std::gcd(item_bytes, alignment) == 0;
    };
    if (!reaches(Shape::word_bytes)) return grid;
    if constexpr (is_pitched<Output>) {
      if (out.pitch != out.length * item_bytes) {
        if (out.length != columns || out.pitch % item_bytes != 0) return grid;
        grid.pitch = out.pitch / item_bytes;
        grid.width += (grid.pitch - columns) % (2 * Shape::items);
      }
    }
    grid.in_words = true;
    const bool to_line = grid.pitch == columns && reaches(store_limits::line_bytes);
    const size_t alignment = to_line ? store_limits::line_bytes : Shape::word_bytes;
    while (((address + grid.head * item_bytes) & (alignment - 1)) != 0) ++grid.head;
  }
  return grid;
}

// A period is at least whole packs. While there are rows enough for the rounds, it grows to whole
// cache lines, and then to tiles with few idle threads.
template <class Shape>
size_t choose_period(size_t rows, size_t width, size_t rounds) {
  using namespace store_limits;
  constexpr size_t tile_items = store_tiling::threads * Shape::items;
  size_t period = Shape::items / std::gcd(width, size_t{Shape::items});
  const auto is_in_lines = [&] {
    return period * width * sizeof(typename Shape::item) % line_bytes == 0;
  };
  while (period * lesser(rounds, fewest_rounds()) < rows && !is_in_lines()) period *= 2;
  while (period * rounds < rows && period * width % tile_items != 0 &&
         period * width < tiles_of_long_period * tile_items) {
    period *= 2;
  }
  return period;
}

template <class Shape, class Output>
store_tiling plan_store(size_t rows, size_t columns, const Output& out) {
  using namespace store_limits;
  constexpr size_t tile_items = store_tiling::threads * Shape::items;
  store_tiling plan{align_packs<Shape>(columns, out)};
  plan.goes_down = plan.width > tiles_of_long_row() * tile_items;
  const size_t setting_up =
      plan.goes_down ? 4 : divide_up(Shape::items, 4 * greater(Shape::words, 1));
  const size_t rounds = lesser(rows * plan.width / tile_items / tiles_to_fill_a_device() + 1,
                               most_rounds() * setting_up);
  plan.by_width = divisor(plan.width);
  plan.period = choose_period<Shape>(rows, plan.width, rounds);
  plan.packs = divide_up(lesser(plan.period, rows) * plan.width, Shape::items);
  const size_t periods = divide_up(rows, plan.period);
  const size_t bands = divide_up(periods, rounds);
  plan.rounds = divide_up(periods, bands);
  plan.tiles_for_block = divide_up(lesser(rounds, fewest_rounds()), plan.rounds);

  plan.stripes = plan.goes_down ? lesser(plan.period, rows) : 1;
  const size_t across = divide_up(plan.packs, plan.stripes * plan.tiles_for_block * plan.threads);
  plan.stripe_tiles = across * plan.tiles_for_block;
  plan.blocks = bands * plan.stripes * across;
  plan.in_line = plan.goes_down ? bands * plan.stripes : across;
  plan.by_line = divisor(plan.in_line);
  if (plan.goes_down) plan.by_stripes = divisor(plan.stripes);
  return plan;
}

}  // namespace lanewise::detail
