// The vector loops of the CPU's `outer_reduce`. Each lane of a vector keeps its own running value,
// so terms meet in the same order at every vector width.
//
// These are steps for the body of `vectorized`.
#pragma once

#include "lanewise/cpu/tiles.hpp"
#include "lanewise/outer/cpu_walk.hpp"
#include "lanewise/outer/fold.hpp"

namespace lanewise::detail {

template <class Product, class Fold>
struct fold_blocks {
  // The rows whose items and running values stay in the first-level cache.
  static constexpr size_t most_rows = greater(
      8192 / greater(greater(sizeof(typename Product::row_item), sizeof(typename Fold::state)), 16),
      1);
  static constexpr size_t columns_at_once =
      sizeof(typename Product::column_item) > 128 ? run_length : 8 * run_length;

  // Fewer rows do not fill vectors. If they are this long, each is shared among `lanes`.
  static constexpr size_t fewest_rows = 16;
  static constexpr size_t shortest_shared_row = 512;
  static constexpr unsigned lanes = 32;
};

// The running values of some lanes.
template <class Fold, size_t Capacity>
struct lane_values {
  typename Fold::running get(size_t i) { return values.data()[i]; }
  void set(size_t i, const typename Fold::running& value) { values.data()[i] = value; }

  tile<typename Fold::running, Capacity> values;
};

// Vectors want ranks and notes apart.
template <class Fold, size_t Capacity>
  requires Fold::locates
struct lane_values<Fold, Capacity> {
  using running = typename Fold::running;

  running get(size_t i) { return {ranks[i], notes[i]}; }
  void set(size_t i, const running& value) { ranks[i] = value.rank, notes[i] = value.note; }

  alignas(64) decltype(running::rank) ranks[Capacity];
  alignas(64) decltype(running::note) notes[Capacity];
};

// Lane i takes `term(i, k)` for each k below `Count`, of which the first is at `at`.
template <int Count, class Fold, class Values, class Terms>
void take_in_lanes(const Fold& fold, Values& __restrict all, size_t lanes, const Terms& term,
                   unsigned at) {
  for (size_t i = 0; i < lanes; ++i) {
    auto one = all.get(i);
    fold.template take<Count>(one, [&](size_t k) { return term(i, k); }, at);
    all.set(i, one);
  }
}

// A lane for each row. Row i's first pair has `position(i)`.
template <class Fold, class Product, class Position>
void fold_side_by_side(const Fold& fold, const Product& pairs, patch block,
                       const Position& position, typename Fold::state* __restrict states) {
  using sizes = fold_blocks<Product, Fold>;
  const size_t rows = block.rows.size;
  const auto columns = static_cast<unsigned>(block.columns.size);
  input_window<decltype(Product::a), sizes::most_rows> row_window;
  input_window<decltype(Product::b), sizes::columns_at_once> column_window;
  lane_values<Fold, sizes::most_rows> all;
  for (size_t i = 0; i < rows; ++i) all.set(i, fold.start());

  const auto left = row_window.load(pairs.a, block.rows.begin, rows);
  for (unsigned first = 0; first < columns; first += sizes::columns_at_once) {
    const unsigned end = lesser(columns, first + sizes::columns_at_once);
    const auto right = column_window.load(pairs.b, block.columns.begin + first, end - first);
    unsigned j = first;
    const auto term = [&](size_t i, size_t k) { return pairs.f(left[i], right[j - first + k]); };
    for (; j < lesser(end, terms_in_runs<Fold, 96>(columns)); j += run_length) {
      take_in_lanes<run_length>(fold, all, rows, term, j);
    }
    for (; j < end; ++j) take_in_lanes<1>(fold, all, rows, term, j);
  }

  for (size_t i = 0; i < rows; ++i) states[i] = fold.close(all.get(i), position(i), run_length);
}

// All lanes on one row, for a fold that commutes.
template <class Fold, class Product>
auto fold_shared_row(const Fold& fold, const Product& pairs, size_t row, extent columns,
                     size_t position) {
  constexpr unsigned lanes = fold_blocks<Product, Fold>::lanes;
  const auto size = static_cast<unsigned>(columns.size);
  const auto item = pairs.a[row];
  const auto others = advanced(pairs.b, columns.begin);
  lane_values<Fold, lanes> all;
  for (unsigned i = 0; i < lanes; ++i) all.set(i, fold.start());

  size_t j = 0;
  const auto term = [&](size_t i, size_t k) { return pairs.f(item, others[j + k * lanes + i]); };
  for (; j + run_length * lanes <= size; j += run_length * lanes) {
    take_in_lanes<run_length>(fold, all, lanes, term, j);
  }
  auto state = fold.identity();
  for (unsigned i = 0; i < lanes; ++i) {
    state = fold.merge(state, fold.close(all.get(i), position, run_length * lanes));
    all.set(i, fold.start());
  }
  for (; j < size; j += lanes) take_in_lanes<1>(fold, all, lesser(size - j, lanes), term, j);
  for (unsigned i = 0; i < lanes; ++i)
    state = fold.merge(state, fold.close(all.get(i), position + i, 1));
  return state;
}

// Sets `states[i]` to the state of row i of `block`.
template <class Fold, class Product, class Position>
void fold_block(const Fold& fold, const Product& pairs, patch block, const Position& position,
                typename Fold::state* states) {
  using sizes = fold_blocks<Product, Fold>;
  if constexpr (Fold::commutes) {
    if (block.rows.size < sizes::fewest_rows && block.columns.size >= sizes::shortest_shared_row) {
      for (size_t i = 0; i < block.rows.size; ++i) {
        states[i] = fold_shared_row(fold, pairs, block.rows.begin + i, block.columns, position(i));
      }
      return;
    }
  }
  fold_side_by_side(fold, pairs, block, position, states);
}

// Merges `count` states, at least one, and spoils them.
template <class Fold, class State>
State merge_states(const Fold& fold, State* states, size_t count) {
  if constexpr (Fold::commutes && !Fold::locates) {
    for (; count > 1; count -= count / 2) {
      const State* upper = states + (count - count / 2);
      for (size_t i = 0; i < count / 2; ++i) states[i] = fold.merge(states[i], upper[i]);
    }
  }
  State all = states[0];
  for (size_t i = 1; i < count; ++i) all = fold.merge(all, states[i]);
  return all;
}

}  // namespace lanewise::detail
