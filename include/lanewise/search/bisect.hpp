// Binary search of a batch, in any kind of table.
#pragma once

#include "lanewise/search/table.hpp"

namespace lanewise::detail {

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

// The rank of `bound`, from `low` to `high`. Unlike `bisect` it takes no step more than it needs.
template <class Table, class Word, class Position>
LANEWISE_INLINE Position rank_between(const Table& table, Word bound, Position low, Position high) {
  const key_test<decltype(table.key_at(low))> is_below{bound};
  return partition_point(is_below.misses_nans() ? high : low, high,
                         [&](Position i) { return is_below(table.key_at(i)); });
}

// Binary search without branches. Its steps depend on the sizes alone, so unsorted keys cannot lead
// it outside a table.
template <class Position, int Count, class TableOf, class Word>
LANEWISE_INLINE void bisect(const TableOf& table_of, const Word (&bounds)[Count], sides wanted,
                            bracket<Word> (&found)[Count]) {
  using key = decltype(table_of(0).key_at(Position{}));
  constexpr int sizes = TableOf::same_size ? 1 : Count;

  // The rank is one of the `candidates` from `rank` on. Each step keeps the larger half of them.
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

}  // namespace lanewise::detail
