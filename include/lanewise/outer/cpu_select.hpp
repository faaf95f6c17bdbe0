// `outer_select` on the CPU. The predicate is called once for each pair: tasks keep its answers as
// bits until the tasks before them have been counted.
#pragma once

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

// Lists the pairs whose bits are set, from `place` on.
template <class Product, class List>
void list_pairs(const Product& pairs, segment_cursor at, extent numbers, const std::uint64_t* bits,
                const List& list, size_t place) {
  patch segment{pairs.rows[at.segment], pairs.columns[at.segment]};
  size_t row = 0;
  size_t row_start = at.start;
  for (size_t word = 0; word < divide_up(numbers.size, 64); ++word) {
    for (std::uint64_t left = bits[word]; left != 0; left &= left - 1) {
      const size_t number = numbers.begin + 64 * word + __builtin_ctzll(left);
      if (number - row_start >= segment.columns.size) {
        while (number - at.start >= segment.rows.size * segment.columns.size) {
          at = {at.segment + 1, at.start + segment.rows.size * segment.columns.size};
          segment = {pairs.rows[at.segment], pairs.columns[at.segment]};
        }
        row = (number - at.start) / segment.columns.size;
        row_start = at.start + row * segment.columns.size;
      }
      list.put(place++, segment.rows.begin, row, segment.columns.begin, number - row_start);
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
      list_pairs(pairs, index.holding(done + first), {done + first, end - first},
                 bits.data() + first / 64, borrowed<List>(list), place[0]);
    });
  }
  list.finish(selected);
}

}  // namespace lanewise::detail
