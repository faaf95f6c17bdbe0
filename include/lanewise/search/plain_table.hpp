// What every kind of table answers, and the kind that has no index.
//
// A search counts the keys whose tie word (key_order.hpp) is below a word, its bound. That count is
// the bound's rank.
//
// A table has `size()`, `offset()` (where it starts among all tables' keys) and `key_at(i)`, which in
// an index is the key's tie word already. `find(table_of, bounds, wanted, found)` searches a batch in
// lockstep, so that its reads overlap: for each j it finds the rank of `bounds[j]` in `table_of(j)`.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/memory_access.hpp"
#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

// Which of the two keys round a rank a search has to bring back.
struct sides {
  bool before = false;
  bool after = false;
};

template <class Word>
struct bracket {
  size_t rank;  // the number of words below the bound
  Word before;  // the word at rank - 1, if that was wanted and exists
  Word after;   // the word at rank, likewise
};

// The `table_of` of a batch that lies in one table.
template <class Table>
struct always {
  static constexpr bool same_size = true;

  const Table& table;

  LANEWISE_INLINE const Table& operator()(int /*j*/) const { return table; }
};

template <class Table>
always(const Table&) -> always<Table>;

// The `table_of` of a batch whose queries each have a table.
template <class Table, size_t Count, bool SameSize = false>
struct table_list {
  static constexpr bool same_size = SameSize;

  Table tables[Count];

  LANEWISE_INLINE const Table& operator()(int j) const { return tables[j]; }
};

template <class Table, class Position>
LANEWISE_INLINE auto word_at(const Table& table, Position i) {
  return tie_word(table.key_at(i));
}

template <class Table, class Position>
LANEWISE_INLINE auto bracket_at(const Table& table, Position rank, sides wanted) {
  const bool before = wanted.before && rank > 0;
  const bool after = wanted.after && rank < static_cast<Position>(table.size());
  return bracket<typename Table::word>{rank, tie_word(before ? table.key_at(rank - 1) : 0),
                                       tie_word(after ? table.key_at(rank) : 0)};
}

// Whether a key's tie word is below a bound.
template <class Key>
struct key_test {
  word_t<Key> bound;

  LANEWISE_INLINE bool operator()(Key key) const { return tie_word(key) < bound; }
  [[nodiscard]] LANEWISE_INLINE static bool misses_nans() { return false; }
};

#ifdef __CUDA_ARCH__
// A GPU compares floats in a quarter of the instructions that their words take.
template <real Key>
struct key_test<Key> {
  word_t<Key> bound;
  Key greatest = key_of_tie_word<Key>(bound == 0 ? nan_word<Key> : bound - 1);

  __device__ bool operator()(Key key) const {
    if constexpr (sizeof(Key) == 8) {
      return key <= greatest;
    } else {
      unsigned passes = 0;  // in assembly, which fast-math cannot make flush denormals
      asm("set.le.u32.f32 %0, %1, %2;" : "=r"(passes) : "f"(key), "f"(greatest));
      return passes != 0;
    }
  }

  // Whether every key passes, though this says that none does.
  [[nodiscard]] __device__ bool misses_nans() const { return bound > nan_word<Key>; }
};
#endif

// Binary search without branches. Its steps depend on the sizes alone, so unsorted keys cannot lead
// it outside a table.
template <class Position, int Count, class TableOf, class Word>
LANEWISE_INLINE void bisect(const TableOf& table_of, const Word (&bounds)[Count], sides wanted,
                            bracket<Word> (&found)[Count]) {
  // The rank is one of the `candidates` from `rank` on. Each step keeps the larger half of them.
  using key = decltype(table_of(0).key_at(0));
  constexpr int sizes = TableOf::same_size ? 1 : Count;
  Position rank[Count] = {};
  Position candidates[sizes];
  Position most = 0;
  LANEWISE_UNROLL
  for (int j = 0; j < sizes; ++j) {
    candidates[j] = static_cast<Position>(table_of(j).size()) + 1;
    most = greater(most, candidates[j]);
  }
  LANEWISE_NO_UNROLL
  for (; most > 1; most -= most / 2) {
    // Nothing but the read is conditional, or a GPU would wait for each before it starts the next.
    key seen[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const Position half = candidates[j % sizes] / 2;
      seen[j] = sizes == 1 || half != 0 ? table_of(j).key_at(rank[j] + (half - 1)) : 0;
    }
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      rank[j] += key_test<key>{bounds[j]}(seen[j]) ? candidates[j % sizes] / 2 : 0;
    }
    LANEWISE_UNROLL
    for (int j = 0; j < sizes; ++j) candidates[j] -= candidates[j] / 2;
  }
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if (key_test<key>{bounds[j]}.misses_nans()) rank[j] = static_cast<Position>(table_of(j).size());
    found[j] = bracket_at(table_of(j), rank[j], wanted);
  }
}

// A table read straight from the caller's keys.
template <class Keys>
struct plain_table {
  using word = word_t<typename Keys::value_type>;

  decltype(advanced(std::declval<Keys>(), 0)) keys;
  extent place;
  bool is_short;  // whether every table of the call has positions that fit in 32 bits

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return place.size; }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return place.begin; }
  [[nodiscard]] LANEWISE_INLINE auto key_at(size_t i) const { return widen(keys[i]); }

  // The 32 lanes of a warp start fetching keys from all over the table.
  LANEWISE_INLINE void prefetch([[maybe_unused]] unsigned lane) const {
#ifdef __CUDA_ARCH__
    if constexpr (is_dense<Keys>) {
      const unsigned i = multiply_high(static_cast<unsigned>(size()), lane << 27);
      if (size() != 0) asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(keys.items + i)));
    }
#endif
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const word (&bounds)[Count],
                                   sides wanted, bracket<word> (&found)[Count]) {
#ifdef __CUDA_ARCH__
    // A GPU takes twice the instructions over 64-bit positions.
    if (table_of(0).is_short) return bisect<std::uint32_t>(table_of, bounds, wanted, found);
#endif
    bisect<size_t>(table_of, bounds, wanted, found);
  }
};

// The layout of a lone table.
struct whole_layout {
  size_t items;

  [[nodiscard]] LANEWISE_INLINE static size_t count() { return 1; }
  [[nodiscard]] LANEWISE_INLINE size_t longest() const { return items; }
  LANEWISE_INLINE extent operator[](size_t /*segment*/) const { return {0, items}; }
  [[nodiscard]] LANEWISE_INLINE static size_t segment_of(size_t /*position*/) { return 0; }
  void visit(auto& /*visitor*/) const {}
};

// The caller's keys, divided into tables. An id out of range gives an empty table.
template <class Keys, class Layout>
struct plain_tables {
  using key_type = typename Keys::value_type;

  Keys keys;
  Layout layout;

  [[nodiscard]] size_t key_count() const { return keys.size(); }

  LANEWISE_INLINE plain_table<Keys> operator[](size_t id) const {
    return table_in(id < layout.count() ? layout[id] : extent{0, 0});
  }

  [[nodiscard]] LANEWISE_INLINE plain_table<Keys> table_in(extent place) const {
    auto own_keys = advanced(keys, place.begin);
#ifdef __CUDA_ARCH__
    if constexpr (is_dense<Keys>) {
      // Hides where the pointer came from, or nvcc adds it up again at every step of the search.
      asm("" : "+l"(own_keys.items));
      __builtin_assume(__isGlobal(own_keys.items));
    }
#endif
    return {own_keys, place, layout.longest() < 0xffffffffU};
  }

  void visit(auto& visitor) const {
    keys.visit(visitor);
    layout.visit(visitor);
  }
};

}  // namespace lanewise::detail
