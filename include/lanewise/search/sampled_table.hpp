// A table behind a tree of as many of its keys as there is room for, evenly spaced.
#pragma once

#include "lanewise/search/candidates.hpp"
#include "lanewise/search/word_tree.hpp"

namespace lanewise::detail {

template <class Word>
LANEWISE_INLINE size_t tree_bytes(size_t samples) {
  return (samples + 1) * sizeof(Word);
}

inline constexpr size_t most_sampled_keys = (size_t{1} << 31) - 1;

// `Table` has at most `most_sampled_keys`.
template <class Table>
struct sampled_table {
  using word = typename Table::word;

  Table table;
  std::uint32_t samples;
  std::uint64_t spacing;  // in units of 2^-32 keys
  word_tree<word> tree;

  // The caller fills the tree with `sample_at(i)`.
  LANEWISE_INLINE static sampled_table of(const Table& table, const word* nodes, size_t bytes) {
    const size_t size = table.size();
    const auto samples = static_cast<std::uint32_t>(lesser(size, bytes / sizeof(word) - 1));
    const std::uint64_t spacing =
        samples == size ? std::uint64_t{1} << 32 : divide_up((size + 1) << 32, samples + 1);
    return {table, samples, spacing, word_tree<word>::of(nodes, samples)};
  }

  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const {
    return static_cast<std::uint32_t>(table.size());
  }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return table.offset(); }
  [[nodiscard]] LANEWISE_INLINE word key_at(std::uint32_t i) const { return word_at(table, i); }

  [[nodiscard]] LANEWISE_INLINE word sample_at(std::uint32_t i) const {
    return key_at(keys_through(i + 1) - 1);
  }

  [[nodiscard]] LANEWISE_INLINE bool holds_all() const { return samples == size(); }

  // The ranks that are left to a bound that has `passed` samples below it.
  [[nodiscard]] LANEWISE_INLINE candidates<std::uint32_t> run_after(size_t passed) const {
    const auto count = static_cast<std::uint32_t>(passed);
    const std::uint32_t low = keys_through(count);
    return {low, keys_through(count + 1) - 1 - low};
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const word (&bounds)[Count],
                                   sides wanted, bracket<word> (&found)[Count]) {
    const sampled_table& self = table_of(0);
    self.tree.find(bounds, wanted, found);
    if (self.holds_all()) return;

    candidates<std::uint32_t> ranks[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) ranks[j] = self.run_after(found[j].rank);
    settle([&](std::uint32_t i) { return self.key_at(i); }, bounds, ranks);
    bracket_each(self, ranks, wanted, found);
  }

 private:
  // The number of keys up to and including the last of `count` samples. One more sample than there
  // are would lie just past the table.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t keys_through(std::uint32_t count) const {
    return count * static_cast<std::uint32_t>(spacing >> 32) +
           multiply_high(count, static_cast<std::uint32_t>(spacing));
  }
};

}  // namespace lanewise::detail
