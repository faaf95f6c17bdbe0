// What the compiled CPU sort sees of a call: rows of unsigned words.
#pragma once

#include "lanewise/cpu/executor.hpp"

namespace lanewise::detail {

// Both functions take a run of positions, and are called from many threads. No part of a row is
// read after any of it is written.
template <class Word>
class word_rows {
 public:
  word_rows(size_t row_count, size_t row_length) : rows(row_count), length(row_length) {}

  virtual void read(size_t first, size_t count, Word* words) const = 0;
  virtual void write(size_t first, size_t count, const Word* words) const = 0;

  size_t rows;
  size_t length;

 protected:
  ~word_rows() = default;
};

// Reads every row and writes it in rising order. Compiled for words of 8 to 64 bits.
template <class Word>
void sort_word_rows(const cpu& on, const word_rows<Word>& job);

}  // namespace lanewise::detail
