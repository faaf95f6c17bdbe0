// Sorted words as a complete binary tree, breadth first from node 1. Its search takes no notice of
// their distribution, and unlike a sorted array's, its first steps share cache lines and never meet
// in one bank of shared memory.
#pragma once

#include "lanewise/search/table.hpp"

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
    return above_lowest_bit(2 * last_level + number, number);
  }

  // Reads node 0 in place of a word that is wanted but does not exist.
  template <int Count>
  LANEWISE_INLINE void find(const Word (&bounds)[Count], sides wanted,
                            bracket<Word> (&found)[Count]) const {
    // A step is four instructions: read, compare, pick a turn, and multiply-add.
    const std::uint32_t start = first_address();
    const std::uint32_t left = unforeseen(0 - start);
    const std::uint32_t right = unforeseen(node_bytes - start);
    std::uint32_t at[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) at[j] = start + node_bytes;
    LANEWISE_NO_UNROLL
    for (std::uint32_t level = 1; level < last_level; level *= 2) {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) at[j] = 2 * at[j] + (read(at[j]) < bounds[j] ? right : left);
    }
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const std::uint32_t node = (at[j] - start) / node_bytes;
      const std::uint32_t before = node - last_level;
      const std::uint32_t passes = (before < leaves ? read(at[j]) : ~Word{0}) < bounds[j] ? 1 : 0;
      // Its bits are the turns taken. The last right turn was at the word before, the last left
      // turn at the word after.
      const std::uint32_t path = before < leaves ? 2 * node + passes : node;
      found[j] = {before + lesser(before, leaves) + passes,
                  wanted.before ? nodes[above_lowest_bit(path, path)] : 0,
                  wanted.after ? nodes[above_lowest_bit(path, ~path)] : 0};
    }
  }

 private:
  static constexpr std::uint32_t node_bytes = sizeof(Word);

  // A descent names nodes by 32-bit addresses: the hardware's own in shared memory, and elsewhere
  // bytes from node 0.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t first_address() const {
#ifdef __CUDA_ARCH__
    if (__isShared(nodes)) return static_cast<std::uint32_t>(__cvta_generic_to_shared(nodes));
#endif
    return 0;
  }

  [[nodiscard]] LANEWISE_INLINE Word read(std::uint32_t address) const {
#ifdef __CUDA_ARCH__
    if (__isShared(nodes)) return *static_cast<const Word*>(__cvta_shared_to_generic(address));
#endif
    return *reinterpret_cast<const Word*>(reinterpret_cast<const char*>(nodes) + address);
  }

  // `value`, of which nvcc knows nothing. It would otherwise work out both children at each step.
  LANEWISE_INLINE static std::uint32_t unforeseen(std::uint32_t value) {
#ifdef __CUDA_ARCH__
    asm("" : "+r"(value));
#endif
    return value;
  }

  // The bits of `value` above the lowest that is set in `bits`.
  LANEWISE_INLINE static std::uint32_t above_lowest_bit(std::uint32_t value, std::uint32_t bits) {
    return value >> bit_width(bits ^ (bits - 1));
  }
};

}  // namespace lanewise::detail
