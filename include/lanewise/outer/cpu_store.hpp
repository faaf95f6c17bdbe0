// The stored product on the CPU. Every inner loop runs along one long row with the functor inlined,
// and is left for the compiler to vectorise.
#pragma once

#include "lanewise/core/error.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/outer/cpu_walk.hpp"

namespace lanewise::detail {

template <class Product>
struct store_blocks {
  using row_item = typename Product::row_item;
  using column_item = typename Product::column_item;

  // The items of either side that a block holds, within the first-level cache.
  static constexpr size_t capacity =
      greater(4096 / greater(greater(sizeof(row_item), sizeof(column_item)), 2), 1);
  static constexpr size_limit width{capacity, lesser(capacity, 75)};

  // Long rows are stored this many at a time, and so many columns of them, which are then read from
  // the cache. Longer runs of stores stream better.
  static constexpr size_limit height{64, 11};
  static constexpr size_limit band_width{16 * capacity, 160};

  // Shorter rows spend more time entering and leaving their loop than in it.
  static constexpr size_t shortest_row = lesser(greater(256 / sizeof(column_item), 16), capacity);
  static constexpr size_t fewest_short_rows = 16;  // to be worth laying end to end

  // The copies of an item that one vector store writes.
  static constexpr size_t burst = greater(32 / sizeof(row_item), 1);
};

// Rows start `pitch` apart in `out`.
template <class Product, class Output>
void store_rows(const Product& pairs, patch block, const Output& out, size_t first, size_t pitch) {
  using sizes = store_blocks<Product>;
  const auto [rows, columns] = block;
  const size_t width = is_dense<decltype(Product::b)> ? columns.size : sizes::width();
  input_window<decltype(Product::b), sizes::capacity> window;
  for (size_t done = 0; done < columns.size; done += width) {
    const size_t count = lesser(width, columns.size - done);
    const auto right = window.load(pairs.b, columns.begin + done, count);
    for (size_t i = 0; i < rows.size; ++i) {
      const auto left = pairs.a[rows.begin + i];
      store_run(out, first + i * pitch + done, count,
                [&](size_t j) { return pairs.f(left, right[j]); });
    }
  }
}

// Fills `to` with `times` copies of the items.
template <class Input, class Item>
void repeat_whole(const Input& input, extent items, size_t times, Item* to) {
  const size_t count = times * items.size;
  generate(to, items.size, [&](size_t j) { return input[items.begin + j]; });
  for (size_t done = items.size; done < count; done *= 2) {
    generate(to + done, lesser(done, count - done), [&](size_t j) { return to[j]; });
  }
}

// Fills `to` with `times` copies of each item in turn. An item's last burst may run into
// the next item's place, so those are written first, and `to` needs room for one more.
template <size_t Burst, class Input, class Item>
void repeat_each(const Input& input, extent items, size_t times, Item* __restrict to) {
  for (size_t end = round_up(times, Burst); end != 0; end -= Burst) {
    for (size_t i = 0; i < items.size; ++i) {
      const Item item = input[items.begin + i];
      generate(to + i * times + end - Burst, Burst, [&](size_t /*k*/) { return item; });
    }
  }
}

// Writes out both sides of some rows' pairs, which makes them one long row.
template <class Product, class Output>
void store_short_rows(const Product& pairs, patch block, const Output& out, size_t first) {
  using sizes = store_blocks<Product>;
  const auto [rows, columns] = block;
  const size_t height = lesser(greater(sizes::width() / columns.size, 1), rows.size);
  tile<typename Product::row_item, sizes::capacity + sizes::burst> left;
  tile<typename Product::column_item, sizes::capacity> right;
  repeat_whole(pairs.b, columns, height, right.data());
  for (size_t done = 0; done < rows.size; done += height) {
    const size_t count = lesser(height, rows.size - done);
    const size_t at = first + done * columns.size;
    prefetch_run(out, at + count * columns.size, count * columns.size);
    repeat_each<sizes::burst>(pairs.a, {rows.begin + done, count}, columns.size, left.data());
    store_run(out, at, count * columns.size,
              [&](size_t k) { return pairs.f(left.data()[k], right.data()[k]); });
  }
}

template <class Product, class Output>
void store_patch(const Product& pairs, patch block, const Output& out, size_t first, size_t pitch) {
  using sizes = store_blocks<Product>;
  if constexpr (std::is_trivially_copyable_v<typename Product::row_item> &&
                std::is_trivially_copyable_v<typename Product::column_item>) {
    if (pitch < sizes::shortest_row && block.rows.size >= sizes::fewest_short_rows) {
      return store_short_rows(pairs, block, out, first);
    }
  }
  store_rows(pairs, block, out, first, pitch);
}

template <class Product, class Output>
  requires(!Product::batched)
void store_pairs(const cpu& on, const Product& pairs, const Output& out, no_offsets /*none*/) {
  using sizes = store_blocks<Product>;
  const size_t rows = pairs.a.size();
  const size_t columns = pairs.b.size();
  if (rows == 0 || columns == 0) return;
  const size_t width = lesser(sizes::band_width(), columns);
  const size_t height = lesser(greater(sizes::height(), least_pairs_for_task() / width), rows);
  const size_t across = divide_up(columns, width);
  const size_t per_task = divide_up(least_pairs_for_task(), height * width);
  parallel_for(on, divide_up(rows, height) * across, per_task, [&](size_t first, size_t end) {
    vectorized([&] {
      for (size_t block = first; block < end; ++block) {
        const size_t i = block / across * height;
        const size_t j = block % across * width;
        store_patch(pairs, {{i, lesser(height, rows - i)}, {j, lesser(width, columns - j)}}, out,
                    i * columns + j, columns);
      }
    });
  });
}

template <class Product, class Output, class Offsets>
  requires Product::batched
void store_pairs(const cpu& on, const Product& pairs, const Output& out, const Offsets& offsets) {
  const pair_index index(on, pairs);
  if constexpr (!std::is_same_v<Offsets, no_offsets>) {
    index.for_each_segment(on, least_pairs_for_task(), [&](segment_cursor at) {
      store(offsets, at.segment, static_cast<std::int64_t>(at.start));
    });
    store(offsets, pairs.segments(), static_cast<std::int64_t>(index.size()));
  } else if (sized<Output> && room_in(out) != index.size()) {
    refuse("outer", "output has ", room_in(out), " items, expected ", index.size());
  }
  if constexpr (!std::is_same_v<Output, discard_output>) {
    const size_t count = fitting(out, 0, index.size());
    parallel_for(on, count, least_pairs_for_task(), [&](size_t first, size_t end) {
      segment_cursor at = index.holding(first);
      vectorized([&] {
        for_each_patch(pairs, at, first, end, [&](patch block, size_t number) {
          store_patch(pairs, block, out, number, block.columns.size);
        });
      });
    });
  }
}

}  // namespace lanewise::detail
