// Sorting on the CPU.
#pragma once

#include <algorithm>

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/lazy.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/scratch.hpp"
#include "lanewise/cpu/threads.hpp"

namespace lanewise::detail {

template <class Keys, class Key, class Output>
void sort_rows(const cpu& on, const Keys& keys, const row_layout& layout, sort_order<Key> order,
               const Output& out) {
  parallel_for(on, layout.rows, divide_up(4096, layout.length), [&](size_t begin, size_t end) {
    const host_scratch<bits_t<Key>> words(layout.length);
    for (size_t row = begin; row < end; ++row) {
      const size_t first = layout[row].begin;
      for (size_t i = 0; i < layout.length; ++i) words.data()[i] = order.encode(keys[first + i]);
      std::sort(words.data(), words.data() + layout.length);
      for (size_t i = 0; i < layout.length; ++i)
        store(out, first + i, order.decode(words.data()[i]));
    }
  });
}

}  // namespace lanewise::detail
