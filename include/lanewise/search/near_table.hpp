// The search of a table whose keys are all in shared memory, where reads cost little and
// instructions much.
#pragma once

#include "lanewise/search/indexed_table.hpp"

namespace lanewise::detail {

// A compact table where cells suit its keys and there is room for them, and otherwise a tree.
template <class Word>
struct near_table {
  using word = Word;
#ifndef LW_WINDOW
#define LW_WINDOW 15
#endif
  static constexpr std::uint32_t window = LW_WINDOW;

  compact_table<Word> sorted;  // beside a tree, just its size and offset
  word_tree<Word> tree;
  bool is_tree;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return sorted.size(); }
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
  LANEWISE_INLINE void search_windows(const Word (&bounds)[Count], std::uint32_t (&rank)[Count]) const {
    std::uint32_t buckets[Count];
    bool crowded[Count];
    bool any_crowded = false;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      buckets[j] = sorted.model.bucket_by_cells(bounds[j]);
      rank[j] = sorted.window_start(buckets[j], window);
      crowded[j] = true;
      LANEWISE_UNROLL
      for (std::uint32_t step = (window + 1) / 2; step > 0; step /= 2) {
        const bool below = (sorted.words + rank[j])[step - 1] < bounds[j];
        if (below) rank[j] += step;
        crowded[j] &= below;
      }
      any_crowded |= crowded[j];
    }
    if (!any_crowded) return;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (crowded[j]) rank[j] = sorted.search_crowded(buckets[j], rank[j], bounds[j]);
    }
  }
};

}  // namespace lanewise::detail
