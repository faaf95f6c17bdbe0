// Items that are only moved, whatever their type: each is a row of words.
#pragma once

#include "arrays/call.hpp"
#include "kernels/permute.hpp"

namespace lanewise::python {

// The two sides of a move, in the widest word that suits both.
struct word_rows {
  // An item is all that lies behind the first `leading` axes of `source`.
  word_rows(call& in, const array& source, int leading, const array& target);

  // For a gather in place: from here on the source is a copy.
  void separate(call& in) {
    if (from.data == to.data) from = in.copy_of(from);
  }

  // Sets row i of the target to row `indices[i]` of the source.
  void gather(call& in, items indices, const item_bits& fill = {}) const;

  size_t width;
  items from;
  items to;
};

inline word_rows::word_rows(call& in, const array& source, int leading, const array& target) {
  void* first = in.input(source);
  void* second = in.output(target);
  const size_t item_bytes = source.shape.from(leading).product() * source.type.bytes;
  const auto addresses = reinterpret_cast<size_t>(first) | reinterpret_cast<size_t>(second);
  const element word = widest_word(item_bytes | addresses % alignof(item_bits));
  width = item_bytes / bytes_of(word);
  from = {first, source.size() * source.type.bytes / bytes_of(word), word};
  to = {second, target.size() * target.type.bytes / bytes_of(word), word};
}

inline void word_rows::gather(call& in, items indices, const item_bits& fill) const {
  in.run([&](const auto& on) { kernels::gather(on, from, width, indices, fill, to); });
}

}  // namespace lanewise::python
