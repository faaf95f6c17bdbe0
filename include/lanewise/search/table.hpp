// What every kind of table answers.
//
// A search counts the keys whose tie word (key_order.hpp) is below a word, its bound. That count is
// the bound's rank.
//
// A table has `size()`, `offset()` (where it starts among all tables' keys) and `key_at(i)`, which
// in an index is the key's tie word already. `find(table_of, bounds, wanted, found)` searches a
// batch in lockstep, so that its reads overlap: for each j it finds the rank of `bounds[j]` in
// `table_of(j)`.
#pragma once

#include "lanewise/core/key_order.hpp"

namespace lanewise::detail {

// Stops a GPU's compiler from moving any of a batch's reads past this point.
template <int Count>
LANEWISE_INLINE void keep_reads_here() {
#ifdef __CUDA_ARCH__
  if constexpr (Count > 1) __syncwarp(__activemask());
#endif
}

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

}  // namespace lanewise::detail
