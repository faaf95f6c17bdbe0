// The search of a table whose keys are all in shared memory, where reads cost little and
// instructions much.
#pragma once

#include "lanewise/search/table_forms.hpp"

namespace lanewise::detail {

// A compact table whose keys suit cells.
template <class Word>
struct near_table {
  using word = Word;

  // A search probes a window of 2^probes - 1 keys from its bucket's first. As many words, all of
  // the largest value, follow the last key.
  static constexpr int fewest_probes = 2;
  static constexpr int most_probes = 5;
  static constexpr std::uint32_t padding = 1U << most_probes;

  compact_table<Word> sorted;
  int merge_bits;  // each of its ranks stands for 2^merge_bits buckets
  int probes;

  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const { return sorted.size(); }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return sorted.offset(); }

  [[nodiscard]] LANEWISE_INLINE Word key_at(std::uint32_t i) const { return sorted.words[i]; }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const near_table& table = table_of(0);
    candidates<std::uint32_t> ranks[Count];
    table.search_windows(bounds, ranks);
    bracket_each(table.sorted, ranks, wanted, found);
  }

 private:
  // A fixed number of probes settles all but crowded buckets, and no lane waits for another.
  template <int Count>
  LANEWISE_INLINE void search_windows(const Word (&bounds)[Count],
                                      candidates<std::uint32_t> (&ranks)[Count]) const {
    std::uint32_t buckets[Count];
    std::uint32_t start[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      buckets[j] = sorted.model.bucket_by_cells(bounds[j]) >> merge_bits;
      start[j] = sorted.ranks[buckets[j]];
      ranks[j] = {start[j], 0};
    }
    // Few buckets need the wide probes. Where keys are two banks wide, the bank conflicts that the
    // others would add cost more than a look at where they end.
    constexpr bool spares_probes = sizeof(Word) == 8;
    std::uint32_t end[Count] = {};
    if (spares_probes && probes > fewest_probes) {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) end[j] = sorted.ranks[buckets[j] + 1];
    }
    LANEWISE_UNROLL
    for (int probe = most_probes - 1; probe >= 0; --probe) {
      if (probe >= fewest_probes && probe >= probes) continue;
      const std::uint32_t step = 1U << probe;
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        const bool reads = !spares_probes || probe < fewest_probes || ranks[j].low + step <= end[j];
        const Word seen = reads ? (sorted.words + ranks[j].low)[step - 1] : ~Word{0};
        if (seen < bounds[j]) ranks[j].low += step;
      }
    }

    const std::uint32_t window = (1U << probes) - 1;
    std::uint32_t farthest = 0;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) farthest = greater(farthest, ranks[j].low - start[j]);
    if (farthest < window) return;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (ranks[j].low - start[j] == window) ranks[j] = sorted.rest_of(buckets[j], ranks[j].low);
    }
    sorted.finish(bounds, ranks);
  }
};

}  // namespace lanewise::detail
