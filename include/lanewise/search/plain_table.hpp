// What every kind of table answers, and the kind that has no index.
//
// A table has `size()`, `offset` (where it starts among all tables' keys) and `word_at(i)`, the tie
// word of its key i. `find(table_of, bounds, wanted, found)` searches a batch in lockstep, so that
// its reads overlap: for each j it finds the rank of `bounds[j]` in `table_of(j)`.
#pragma once

#include "lanewise/core/key_order.hpp"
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
  const Table& table;

  LANEWISE_INLINE const Table& operator()(int /*j*/) const { return table; }
};

template <class Table>
always(const Table&) -> always<Table>;

template <class Table, class Position>
LANEWISE_INLINE auto bracket_at(const Table& table, Position rank, sides wanted) {
  const auto size = static_cast<Position>(table.size());
  return bracket<typename Table::word>{rank,
                                       wanted.before && rank > 0 ? table.word_at(rank - 1) : 0,
                                       wanted.after && rank < size ? table.word_at(rank) : 0};
}

// Binary search without branches. Its steps depend on the sizes alone, so unsorted keys cannot lead
// it outside a table.
template <class Position, int Count, class TableOf, class Word>
LANEWISE_INLINE void bisect(const TableOf& table_of, const Word (&bounds)[Count], sides wanted,
                            bracket<Word> (&found)[Count]) {
  // The rank is one of the `candidates` from `rank` on. Each step keeps the larger half of them.
  Position rank[Count];
  Position candidates[Count];
  Position most = 0;
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    rank[j] = 0;
    candidates[j] = static_cast<Position>(table_of(j).size()) + 1;
    most = greater(most, candidates[j]);
  }
  for (; most > 1; most -= most / 2) {
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const Position half = candidates[j] / 2;
      if (half != 0) rank[j] += table_of(j).word_at(rank[j] + half - 1) < bounds[j] ? half : 0;
      candidates[j] -= half;
    }
  }
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) found[j] = bracket_at(table_of(j), rank[j], wanted);
}

// A table read straight from the caller's keys.
template <class Keys>
struct plain_table {
  using word = word_t<typename Keys::value_type>;

  Keys keys;
  size_t offset;
  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }
  [[nodiscard]] LANEWISE_INLINE word word_at(size_t i) const { return tie_word(keys[offset + i]); }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const word (&bounds)[Count],
                                   sides wanted, bracket<word> (&found)[Count]) {
#ifdef __CUDA_ARCH__
    // A GPU takes twice the instructions over 64-bit positions.
    if (table_of(0).keys.size() < 0xffffffffU) {
      return bisect<std::uint32_t>(table_of, bounds, wanted, found);
    }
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
    const extent place = id < layout.count() ? layout[id] : extent{0, 0};
    return {keys, place.begin, place.size};
  }

  void visit(auto& visitor) const {
    keys.visit(visitor);
    layout.visit(visitor);
  }
};

}  // namespace lanewise::detail
