// The search of a table whose keys are all in shared memory, where reads cost little and
// instructions much.
#pragma once

#include "lanewise/search/table_forms.hpp"

namespace lanewise::detail {

// A compact table where cells suit its keys and there is room for them, and otherwise a tree.
template <class Word>
struct near_table {
  using word = Word;

  // A search probes a window of 2^probes - 1 keys from its bucket's first. As many words, all of
  // the largest value, follow the last key.
  static constexpr int fewest_probes = 2;
  static constexpr int most_probes = 5;
  static constexpr std::uint32_t padding = 1U << most_probes;

  compact_table<Word> sorted;  // beside a tree, just its size and offset
  int probes;
  word_tree<Word> tree;
  bool is_tree;

  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const { return sorted.size(); }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return sorted.offset(); }

  [[nodiscard]] LANEWISE_INLINE Word key_at(std::uint32_t i) const {
    return is_tree ? tree.nodes[tree.node_of(i)] : sorted.words[i];
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const near_table& table = table_of(0);
    std::uint32_t rank[Count];
    if (table.is_tree) {
      table.tree.find_ranks(bounds, rank);
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) found[j] = bracket_at(table, rank[j], wanted);
    } else {
      table.search_windows(bounds, rank);
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) found[j] = bracket_at(table.sorted, rank[j], wanted);
    }
  }

 private:
  // A fixed number of probes settles all but crowded buckets, and no lane waits for another.
  template <int Count>
  LANEWISE_INLINE void search_windows(const Word (&bounds)[Count],
                                      std::uint32_t (&rank)[Count]) const {
    std::uint32_t buckets[Count];
    std::uint32_t start[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      buckets[j] = sorted.model.bucket_by_cells(bounds[j]);
      rank[j] = start[j] = sorted.ranks[buckets[j]];
    }
    LANEWISE_UNROLL
    for (int probe = most_probes - 1; probe >= 0; --probe) {
      if (probe >= fewest_probes && probe >= probes) continue;
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        if ((sorted.words + rank[j])[(1 << probe) - 1] < bounds[j]) rank[j] += 1U << probe;
      }
    }

    const std::uint32_t window = (1U << probes) - 1;
    std::uint32_t farthest = 0;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) farthest = greater(farthest, rank[j] - start[j]);
    if (farthest < window) return;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (rank[j] - start[j] == window)
        rank[j] = sorted.search_crowded(buckets[j], rank[j], bounds[j]);
    }
  }
};

}  // namespace lanewise::detail
