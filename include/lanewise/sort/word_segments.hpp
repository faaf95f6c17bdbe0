// What the compiled CPU sort sees of a call: segments of unsigned words, and an opaque payload.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/cpu/scratch.hpp"

namespace lanewise::detail {

// Each function takes the `count` positions from `first`, and is called from many threads.
class opaque_payload {
 public:
  opaque_payload(item_size each, bool are_values, bool are_local)
      : item(each), has_values(are_values), has_local_positions(are_local) {}

  // Copies item `first + i` to `held[places[i]]`, or without `places` to `held[i]`.
  virtual void hold(size_t first, size_t count, size_t segment_begin, const size_t* places,
                    void* held) const = 0;

  // Writes `held[sources[i]]`. Positions need not be held: without `held`, `sources` are
  // positions, counted from `first` unless they are local.
  virtual void write(size_t first, size_t count, const void* held, const size_t* sources) const = 0;

  item_size item;
  bool has_values;
  bool has_local_positions;

 protected:
  ~opaque_payload() = default;
};

// Likewise. The offsets lie inside the array. No part of a segment is read after any of it is
// written.
template <class Word>
class word_segments {
 public:
  virtual void read_offsets(size_t first, size_t count, size_t* offsets) const = 0;
  virtual void read(size_t first, size_t count, Word* words) const = 0;
  virtual void write(size_t first, size_t count, const Word* words) const = 0;

  size_t segments = 0;
  size_t row_length = 0;  // 0 where the segments are ragged
  bool writes_keys = true;
  const opaque_payload* payload = nullptr;
  word_ties<Word> ties;  // which matter only with a payload

 protected:
  ~word_segments() = default;
};

// Writes every segment in rising order. Compiled for words of 8 to 64 bits.
template <class Word>
void sort_word_segments(const cpu& on, const word_segments<Word>& job);

}  // namespace lanewise::detail
