// Sorting many short rows at once: each row takes one lane of the vectors.
#pragma once

#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

// The longest row. Up to here the network beats vqsort, and its columns fit the first-level cache.
inline constexpr size_t longest_network_row = 512;

// The words in the widest vector, and so the most rows that are sorted at once.
template <class Word>
inline constexpr size_t network_rows = 64 / sizeof(Word);

// Sorts `rows` rows from `from` into `to`. Rows are taken by whole vectors, so both must have room
// for a multiple of `network_rows` rows, and then for `network_rows` more words. `to` may overlap
// `from` if it starts that many words earlier.
void sort_by_network(size_t word_bytes, const void* from, size_t rows, size_t length, void* to);

// Sorts `count` segments of `words` in place. They are listed longest first, and the
// `longest_network_row` words from the start of each must be there to be read and put back.
void sort_by_network(size_t word_bytes, void* words, const extent* segments, size_t count);

}  // namespace lanewise::detail
