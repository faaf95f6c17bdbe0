// Sorting on the CPU. Only the passage between keys and words depends on the caller's types.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/sort/word_rows.hpp"

namespace lanewise::detail {

template <class Keys, class Key, class Output>
class encoded_rows final : public word_rows<bits_t<Key>> {
  using word = bits_t<Key>;

 public:
  encoded_rows(const Keys& keys, const row_layout& layout, sort_order<Key> order, const Output& out)
      : word_rows<word>(layout.rows, layout.length), keys_(keys), order_(order), out_(out) {}

  void read(size_t first, size_t count, word* words) const override {
    vectorized([=, this] {
      load_run(keys_, first, count, words,
               [order = order_](const Key& key) { return order.encode(key); });
    });
  }

  void write(size_t first, size_t count, const word* words) const override {
    vectorized([=, this] {
      store_run(out_, first, count,
                [words, order = order_](size_t i) { return order.decode(words[i]); });
    });
  }

 private:
  const Keys& keys_;
  sort_order<Key> order_;
  const Output& out_;
};

template <class Keys, class Key, class Output>
void sort_rows(const cpu& on, const Keys& keys, const row_layout& layout, sort_order<Key> order,
               const Output& out) {
  sort_word_rows(on, encoded_rows<Keys, Key, Output>(keys, layout, order, out));
}

}  // namespace lanewise::detail
