// Sorted words as a complete binary tree, breadth first from node 1. Its search takes no notice of
// their distribution, and unlike a sorted array's, its first steps share cache lines and never meet
// in one bank of shared memory.
#pragma once

#include "lanewise/core/arithmetic.hpp"

namespace lanewise::detail {

template <class Word>
struct word_tree {
  const Word* nodes;
  std::uint32_t last_level;  // the first node of the last level
  std::uint32_t leaves;      // how many nodes that level has

  LANEWISE_INLINE static word_tree of(const Word* nodes, std::uint32_t size) {
    const std::uint32_t last_level = 1U << bit_width((size + 1) / 2);
    return {nodes, last_level, size + 1 - last_level};
  }

  [[nodiscard]] LANEWISE_INLINE std::uint32_t node_of(std::uint32_t rank) const {
    // Number the words from 1 as if the last level were full: a number's trailing zeros are then
    // its node's height.
    const std::uint32_t number = rank < 2 * leaves ? rank + 1 : 2 * (rank + 1 - leaves);
    return (2 * last_level + number) >> bit_width(number & -number);
  }

  template <int Count>
  LANEWISE_INLINE void find_ranks(const Word (&bounds)[Count], std::uint32_t (&rank)[Count]) const {
    std::uint32_t node[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) node[j] = 1;
    LANEWISE_NO_UNROLL
    for (std::uint32_t level = 1; level < last_level; level *= 2) {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) node[j] += node[j] + (nodes[node[j]] < bounds[j] ? 1 : 0);
    }
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const std::uint32_t before = node[j] - last_level;
      const Word leaf = before < leaves ? nodes[node[j]] : ~Word{0};
      rank[j] = before + lesser(before, leaves) + (leaf < bounds[j] ? 1 : 0);
    }
  }
};

}  // namespace lanewise::detail
