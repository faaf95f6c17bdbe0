// A tile is the neighbouring segments that one thread sorts together: many short, or one long.
#pragma once

#include "lanewise/cpu/scratch.hpp"
#include "sort/network.hpp"
#include "sort/vqsort.hpp"

namespace lanewise::detail {

// Positions count from the start of the tile, which its segments cover.
struct tile_shape {
  size_t items;
  size_t row_length;               // 0 where the segments are listed
  const extent* listed = nullptr;  // none is empty
  size_t listed_count = 0;

  static tile_shape of_one_segment(size_t length) { return {length, length}; }

  [[nodiscard]] size_t count() const { return row_length == 0 ? listed_count : items / row_length; }

  extent operator[](size_t segment) const {
    return row_length == 0 ? listed[segment] : extent{segment * row_length, row_length};
  }
};

// Holds a tile's words, with the room round them that the network needs, and sorts them.
template <class Word>
class word_tile {
 public:
  // Where to put the words. `shape` must last until they are sorted.
  Word* open(const tile_shape& shape) {
    shape_ = &shape;
    const size_t slack = is_for_network() ? batch * (shape.row_length + 1) : longest_network_row;
    words_ = memory_.room<Word>(batch + shape.items + slack) + batch;
    return words_;
  }

  // Returns where the words are now.
  Word* sort() {
    const tile_shape& shape = *shape_;
    if (is_for_network()) {
      const size_t rows = shape.count();
      std::fill(words_ + shape.items, words_ + round_up(rows, batch) * shape.row_length + batch, 0);
      sort_by_network(sizeof(Word), words_, rows, shape.row_length, words_ - batch);
      return words_ - batch;
    }
    if (shape.row_length == 0) {
      sort_listed();
    } else {
      for (size_t i = 0; i < shape.items; i += shape.row_length)
        vqsort(words_ + i, shape.row_length);
    }
    return words_;
  }

 private:
  static constexpr size_t batch = network_rows<Word>;

  // A network takes as long for one row as for a vector of them. From a length of 128, vqsort is
  // faster on a quarter of a vector or less.
  static bool suits_network(size_t longest, size_t items) {
    return longest < 128 || (longest <= longest_network_row && items > batch / 4 * longest);
  }

  [[nodiscard]] bool is_for_network() const {
    return shape_->row_length != 0 && suits_network(shape_->row_length, shape_->items);
  }

  // Segments of like length go through the network together.
  void sort_listed() {
    const tile_shape& shape = *shape_;
    std::fill_n(words_ + shape.items, longest_network_row, 0);
    const extent* longest = order_by_falling_size();
    const extent* const end = longest + shape.listed_count;
    for (; longest != end; ++longest) {
      size_t items = 0;
      for (size_t i = 0; i < lesser<size_t>(batch, end - longest); ++i) items += longest[i].size;
      if (suits_network(longest->size, items)) break;
      vqsort(words_ + longest->begin, longest->size);
    }
    const extent* singles = std::partition_point(longest, end, [](extent s) { return s.size > 1; });
    sort_by_network(sizeof(Word), words_, longest, static_cast<size_t>(singles - longest));
  }

  // Those that are too long for the network come first, in no order.
  const extent* order_by_falling_size() {
    constexpr size_t sizes = longest_network_row + 1;
    const auto rank = [](extent segment) { return sizes - lesser(segment.size, sizes); };
    const extent* const listed = shape_->listed;
    const size_t count = shape_->listed_count;
    std::array<unsigned, sizes> next{};
    for (size_t i = 0; i < count; ++i) ++next[rank(listed[i])];
    unsigned place = 0;
    for (unsigned& start : next) place += std::exchange(start, place);
    auto* const ordered = ordered_.room<extent>(count);
    for (size_t i = 0; i < count; ++i) ordered[next[rank(listed[i])]++] = listed[i];
    return ordered;
  }

  const tile_shape* shape_ = nullptr;
  Word* words_ = nullptr;
  growing_scratch memory_;
  growing_scratch ordered_;
};

}  // namespace lanewise::detail
