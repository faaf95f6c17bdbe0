// `outer_select` on the CPU. The predicate is called once for each pair: tasks keep its answers as
// bits until the tasks before them have been counted.
#pragma once

#include <bit>
#include <cstring>

#include "lanewise/cpu/scratch.hpp"
#include "lanewise/outer/cpu_store.hpp"
#include "lanewise/outer/pack_flags.hpp"

namespace lanewise::detail {

// All are multiples of 64 pairs.
inline constexpr size_limit flags_at_once{8192, 128};
inline constexpr size_limit most_bits_for_task{size_t{1} << 20, 320};
inline constexpr size_limit fewest_bits_for_task{size_t{1} << 16, 320};

// Tasks run in waves, which bounds the bits. A longer wave leaves threads less idle at its end.
inline constexpr size_limit wave_for_thread{16, 2};

// More pairs of one row than this are best listed together.
inline constexpr size_t many_in_a_word = 12;

// Sets a bit for each of the `numbers` that passes, and returns how many did.
template <class Product>
size_t test_pairs(const Product& pairs, segment_cursor at, extent numbers, std::uint64_t* bits) {
  size_t passed = 0;
  vectorized([&] {
    alignas(64) std::uint8_t flags[flags_at_once.usual];
    for (size_t done = 0; done < numbers.size; done += flags_at_once()) {
      const size_t first = numbers.begin + done;
      const size_t count = lesser(flags_at_once(), numbers.size - done);
      for_each_patch(pairs, at, first, first + count, [&](patch block, size_t number) {
        store_patch(pairs, block, dense_array<std::uint8_t>{flags, count}, number - first,
                    block.columns.size);
      });
      std::memset(flags + count, 0, -count % 64);
      passed += pack_flags(flags, divide_up(count, 64), bits + done / 64);
    }
  });
  return passed;
}

// The row of a pair, for pairs that are asked for in order.
template <class Product>
struct row_cursor {
  row_cursor(const Product& pairs, segment_cursor at)
      : at(at), segment{pairs.rows[at.segment], pairs.columns[at.segment]}, start(at.start) {}

  void move_to(const Product& pairs, size_t number) {
    if (number - start < segment.columns.size) return;
    while (Product::batched && number - at.start >= segment.rows.size * segment.columns.size) {
      *this = {pairs, {at.segment + 1, at.start + segment.rows.size * segment.columns.size}};
    }
    row = (number - at.start) / segment.columns.size;
    start = at.start + row * segment.columns.size;
  }

  segment_cursor at;
  patch segment;
  size_t row = 0;
  size_t start;  // the number of the row's first pair
};

// Lists the pairs whose bits are set, from `place` on.
template <class Product, class List>
void list_pairs(const Product& pairs, segment_cursor at, extent numbers, const std::uint64_t* bits,
                const List& outputs, size_t place) {
  const borrowed<List> list = outputs;
  row_cursor<Product> here(pairs, at);
  for (size_t word = 0; word < divide_up(numbers.size, 64); ++word) {
    const size_t first = numbers.begin + 64 * word;
    std::uint64_t left = bits[word];
    const auto count = static_cast<size_t>(std::popcount(left));
    if (count > many_in_a_word && first + 64 - here.start <= here.segment.columns.size) {
      const size_t row = list.rows.origin(here.segment.rows.begin) + here.row;
      const size_t shift = list.columns.origin(here.segment.columns.begin) + first - here.start;
      store_run(list.rows.out, place, fitting(list.rows.out, place, count),
                [&](size_t /*k*/) { return static_cast<std::int64_t>(row); });
      store_run(list.columns.out, place, fitting(list.columns.out, place, count),
                [&](size_t /*k*/) { return static_cast<std::int64_t>(take_lowest(left) + shift); });
      place += count;
      continue;
    }
    while (left != 0) {
      const size_t number = first + take_lowest(left);
      here.move_to(pairs, number);
      list.put(place++, here.segment.rows.begin, here.row, here.segment.columns.begin,
               number - here.start);
    }
  }
}

template <class Product, class List>
void select_pairs(const cpu& on, const Product& pairs, const List& list) {
  const pair_index index(on, pairs);
  const size_t tasks = wave_for_thread() * static_cast<size_t>(thread_count(on));
  const size_t per_task =
      lesser(greater(round_up(index.size() / tasks + 1, 64), fewest_bits_for_task()),
             most_bits_for_task());
  const size_t wave = lesser(tasks * per_task, index.size());
  const host_scratch<std::uint64_t> bits(divide_up(wave, 64));
  const host_scratch<size_t> places(tasks + 1);

  size_t selected = 0;
  for (size_t done = 0; done < index.size(); done += wave) {
    const size_t count = lesser(wave, index.size() - done);
    parallel_for(on, count, per_task, [&](size_t first, size_t end) {
      places.data()[first / per_task + 1] =
          test_pairs(pairs, index.holding(done + first), {done + first, end - first},
                     bits.data() + first / 64);
    });
    places.data()[0] = selected;
    for (size_t task = 1; task <= divide_up(count, per_task); ++task) {
      places.data()[task] = selected += places.data()[task];
    }
    parallel_for(on, count, per_task, [&](size_t first, size_t end) {
      const size_t* place = places.data() + first / per_task;
      if (place[0] == place[1] || place[0] >= list.room()) return;
      const segment_cursor at = index.holding(done + first);
      vectorized([&] {
        list_pairs(pairs, at, {done + first, end - first}, bits.data() + first / 64, list,
                   place[0]);
      });
    });
  }
  list.finish(selected);
}

}  // namespace lanewise::detail
