// The end of a search, where an index has left each rank of a batch a few candidates.
#pragma once

#include "lanewise/search/table.hpp"

namespace lanewise::detail {

// The ranks from `low` to `low + more`. Only the words at all but the last are ever read, so
// unsorted words cannot lead a search outside them.
template <class Position>
struct candidates {
  Position low;
  Position more;

  LANEWISE_INLINE static candidates between(Position low, Position high) {
    return {low, greater(high, low) - low};
  }
};

// As wide in bits as the largest `more`.
template <class Position, int Count>
LANEWISE_INLINE Position widest_of(const candidates<Position> (&ranks)[Count]) {
  Position widest = 0;
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) widest |= ranks[j].more;
  return widest;
}

// Raises each `low` to the rank of its bound, by a binary search in lockstep that reads nothing for
// a rank that is known. `word_at(i)` gives the words.
//
// Short of registers, nvcc may wait for each read before it starts the next. `KeepsReads` prevents
// that, at a cost to the code round it that only a search that usually gets here repays.
template <bool KeepsReads = false, class WordAt, class Word, class Position, int Count>
LANEWISE_INLINE void settle(const WordAt& word_at, const Word (&bounds)[Count],
                            candidates<Position> (&ranks)[Count]) {
  const Position widest = widest_of(ranks);
  if (widest == 0) return;
  LANEWISE_NO_UNROLL
  for (Position step = Position{1} << (bit_width(widest) - 1); step != 0; step /= 2) {
    Word seen[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      seen[j] = step <= ranks[j].more ? word_at(ranks[j].low + (step - 1)) : ~Word{0};
    }
    if constexpr (KeepsReads) keep_reads_here<Count>();
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const Position passed = seen[j] < bounds[j] ? step : 0;
      ranks[j] = {ranks[j].low + passed, ranks[j].more - passed};
    }
  }
}

// Many candidates are often one repeated word, and then the rank is the first or the last of them.
// Leaves just that one if so.
template <class WordAt, class Word, class Position, int Count>
LANEWISE_INLINE void try_ends(const WordAt& word_at, const Word (&bounds)[Count],
                              candidates<Position> (&ranks)[Count]) {
  constexpr Position many = 16;
  if (widest_of(ranks) < many) return;
  Word first[Count];
  Word last[Count];
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    first[j] = ranks[j].more >= many ? word_at(ranks[j].low) : 0;
    last[j] = ranks[j].more >= many ? word_at(ranks[j].low + ranks[j].more - 1) : ~Word{0};
  }
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) {
    if (last[j] < bounds[j]) ranks[j].low += ranks[j].more;
    if (last[j] < bounds[j] || first[j] >= bounds[j]) ranks[j].more = 0;
  }
}

// The `word_at` of an array.
template <class Word>
struct words_in {
  const Word* words;

  template <class Position>
  LANEWISE_INLINE Word operator()(Position i) const {
    return words[i];
  }
};

template <class Table, class Position, class Word, int Count>
LANEWISE_INLINE void bracket_each(const Table& table, const candidates<Position> (&ranks)[Count],
                                  sides wanted, bracket<Word> (&found)[Count]) {
  LANEWISE_UNROLL
  for (int j = 0; j < Count; ++j) found[j] = bracket_at(table, ranks[j].low, wanted);
}

}  // namespace lanewise::detail
