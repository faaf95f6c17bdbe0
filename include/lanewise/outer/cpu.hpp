// The Cartesian product on the CPU. Every inner loop runs along one long row with the functor
// inlined, and is left for the compiler to vectorise.
#pragma once

#include "lanewise/cpu/tiles.hpp"
#include "lanewise/outer/pair_blocks.hpp"
#include "lanewise/outer/sum.hpp"

namespace lanewise::detail {

namespace cpu_outer {

// The items of either side that a block holds: with their sums, they fit the first-level cache.
template <class A, class B>
inline constexpr size_t capacity = greater(
    8192 / greater(greater(sizeof(typename A::value_type), sizeof(typename B::value_type)), 4), 1);

template <class A, class B>
inline constexpr size_limit block_width{capacity<A, B>, lesser(capacity<A, B>, 75)};

// A lazy item is computed once for this many rows.
inline constexpr size_limit block_height{64, 11};

// Shorter rows spend more time entering and leaving their loop than in it.
template <class A, class B>
inline constexpr size_t shortest_row =
    lesser(greater(256 / sizeof(typename B::value_type), 32), capacity<A, B>);

// The copies of an item that one vector store writes.
template <class Item>
inline constexpr size_t burst = greater(32 / sizeof(Item), 1);

}  // namespace cpu_outer

template <class A, class B, class F, class Output>
void store_long_rows(const cpu& on, const A& a, const B& b, const F& f, const Output& out) {
  // An array needs no window, and longer runs of stores stream better.
  const size_t width = cpu_outer::block_width<A, B>() * (is_dense<B> ? 4 : 1);
  const pair_blocks blocks(a.size(), b.size(), cpu_outer::block_height(), width);
  blocks.run(on, [&](size_t task) {
    input_window<B, cpu_outer::capacity<A, B>> window;
    blocks.for_each_block(task, [&](extent rows, extent columns) {
      const auto right = window.load(b, columns.begin, columns.size);
      for (size_t i = rows.begin; i < rows.begin + rows.size; ++i) {
        const auto left = a[i];
        store_run(out, i * b.size() + columns.begin, columns.size,
                  [&](size_t j) { return f(left, right[j]); });
      }
    });
  });
}

// Fills `to` with `times` copies of `input`.
template <class Input, class Item>
void repeat_whole(const Input& input, size_t times, Item* to) {
  const size_t count = times * input.size();
  generate(to, input.size(), [&](size_t j) { return input[j]; });
  for (size_t done = input.size(); done < count; done *= 2) {
    generate(to + done, lesser(done, count - done), [&](size_t j) { return to[j]; });
  }
}

// Fills `to` with `times` copies of each item in turn. An item's last burst may run into
// the next item's place, so those are written first, and `to` needs room for one more.
template <class Input, class Item>
void repeat_each(const Input& input, extent items, size_t times, Item* __restrict to) {
  constexpr size_t burst = cpu_outer::burst<Item>;
  for (size_t end = round_up(times, burst); end != 0; end -= burst) {
    for (size_t i = 0; i < items.size; ++i) {
      const Item item = input[items.begin + i];
      generate(to + i * times + end - burst, burst, [&](size_t /*k*/) { return item; });
    }
  }
}

// Writes out both sides of a block's pairs, which makes the block one long row.
template <class A, class B, class F, class Output>
void store_short_rows(const cpu& on, const A& a, const B& b, const F& f, const Output& out) {
  using left_item = typename A::value_type;
  using left_tile = tile<left_item, cpu_outer::capacity<A, B> + cpu_outer::burst<left_item>>;
  using right_tile = tile<typename B::value_type, cpu_outer::capacity<A, B>>;
  const size_t height = lesser(greater(cpu_outer::block_width<A, B>() / b.size(), 1), a.size());
  const pair_blocks blocks(a.size(), b.size(), height, b.size());
  blocks.run(on, [&](size_t task) {
    left_tile left;
    right_tile right;
    repeat_whole(b, height, right.data());
    blocks.for_each_block(task, [&](extent rows, extent columns) {
      repeat_each(a, rows, columns.size, left.data());
      store_run(out, rows.begin * columns.size, rows.size * columns.size,
                [&](size_t k) { return f(left.data()[k], right.data()[k]); });
    });
  });
}

template <class A, class B, class F, class Output>
void store_pairs(const cpu& on, const A& a, const B& b, const F& f, const Output& out) {
  if constexpr (std::is_trivially_copyable_v<typename A::value_type> &&
                std::is_trivially_copyable_v<typename B::value_type>) {
    if (b.size() < cpu_outer::shortest_row<A, B>) return store_short_rows(on, a, b, f, out);
  }
  store_long_rows(on, a, b, f, out);
}

// A task's sum. The compiler may add integers in any order. Floats keep a total for each column of
// a block, so that their order is the same at every vector width.
template <class Total, size_t Capacity>
class column_totals {
  static constexpr bool ordered = real<Total>;

 public:
  explicit column_totals(size_t width) : width_(ordered ? width : 1) {
    generate(totals_, width_, [](size_t /*j*/) { return 0; });
  }

  template <class Run>
  void add(size_t count, const Run& run) {
    for (size_t j = 0; j < count; ++j) totals_[ordered ? j : 0] += run(j);
  }

  // Folds the upper half onto the lower, until one total is left.
  Total finish() {
    for (size_t width = width_; width > 1; width -= width / 2) {
      add(width / 2, [&](size_t j) { return totals_[width - width / 2 + j]; });
    }
    return totals_[0];
  }

 private:
  size_t width_;
  alignas(64) Total totals_[ordered ? Capacity : 1];
};

// Adds `Rows` rows to the totals. Each column's terms are one run.
template <class Summation, int Rows, class Left, class Right, class F, class Totals>
void add_rows(const Left& left, size_t first, const Right& right, size_t columns, const F& f,
              Totals& totals) {
  totals.add(columns, [&](size_t j) {
    auto run = Summation::term(f(left[first], right[j]));
    for (int i = 1; i < Rows; ++i) run += Summation::term(f(left[first + i], right[j]));
    return run;
  });
}

// Fast where `b` is the longer side. There must be pairs.
template <class Summation, class A, class B, class F>
auto sum_rows(const cpu& on, const A& a, const B& b, const F& f) {
  using total = typename Summation::total;
  constexpr size_t capacity = cpu_outer::capacity<A, B>;
  constexpr int run_length = Summation::run_length;
  constexpr size_t most_rows = lesser(cpu_outer::block_height.usual, capacity);
  const pair_blocks blocks(a.size(), b.size(), lesser(cpu_outer::block_height(), most_rows),
                           cpu_outer::block_width<A, B>());
  total task_totals[pair_blocks::most_tasks];
  blocks.run(on, [&](size_t task) {
    input_window<A, most_rows> left_window;
    input_window<B, capacity> right_window;
    column_totals<total, capacity> totals(blocks.width());
    blocks.for_each_block(task, [&](extent rows, extent columns) {
      const auto left = left_window.load(a, rows.begin, rows.size);
      const auto right = right_window.load(b, columns.begin, columns.size);
      size_t i = 0;
      for (; i + run_length <= rows.size; i += run_length) {
        add_rows<Summation, run_length>(left, i, right, columns.size, f, totals);
      }
      for (; i < rows.size; ++i) add_rows<Summation, 1>(left, i, right, columns.size, f, totals);
    });
    task_totals[task] = totals.finish();
  });

  total sum = 0;
  for (size_t task = 0; task < blocks.tasks(); ++task) sum += task_totals[task];
  return sum;
}

template <class Summation, class A, class B, class F, class Output>
void sum_pairs(const cpu& on, const A& a, const B& b, const F& f, const Output& out) {
  if (a.size() == 0 || b.size() == 0) return Summation::finish(out, 0);
  Summation::finish(out, a.size() <= b.size()
                             ? sum_rows<Summation>(on, a, b, f)
                             : sum_rows<Summation>(on, b, a, flipped<const F&>{f}));
}

}  // namespace lanewise::detail
