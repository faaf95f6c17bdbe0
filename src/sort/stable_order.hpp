// The stable order of a tile, from sorts that are not stable: each word's position is packed in
// below it, so that no two tie.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/cpu/tiles.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "sort/tile.hpp"

namespace lanewise::detail {

template <class Word>
class stable_order {
 public:
  explicit stable_order(word_ties<Word> ties) : ties_(ties) {}

  // For each place in the sorted tile, the position of the word that belongs there.
  size_t* find(const Word* words, const tile_shape& shape) {
    const size_t count = shape.items;
    size_t* packed = packed_.open(shape);
    measure(words, count);
    if (shape.count() == 1 && range_ < lesser(count, most_counted)) {
      count_into(packed, words, count);
      return packed;
    }

    position_bits_ = bit_width(count - 1);
    const int shift = greater(bit_width(range_) + position_bits_ - 64, 0);
    vectorized([&] { generate(packed, count, packer(words, shift)); });
    packed = packed_.sort();
    if (shift != 0 && any_ties(packed, count)) {
      for (size_t s = 0, end = shape.count(); s < end; ++s) {
        refine(words, packed + shape[s].begin, shape[s].size, shift);
      }
    }
    vectorized([packed, count, mask = position_mask()] {
      for (size_t i = 0; i < count; ++i) packed[i] &= mask;
    });
    return packed;
  }

 private:
  // The counts of this many values fit the second-level cache.
  static constexpr size_t most_counted = size_t{1} << 16;

  // Below this, std::sort is done before vqsort has started.
  static constexpr size_t shortest_vqsort_run = 32;

  void measure(const Word* words, size_t count) {
    vectorized([=, this, ties = ties_] {
      auto low = static_cast<Word>(-1);
      Word high = 0;
      for (size_t i = 0; i < count; ++i) {
        low = lesser(low, words[i]);
        high = greater(high, words[i]);
      }
      low_ = ties(low);
      range_ = ties(high) - low_;
    });
  }

  // Words that are close together need no sort.
  void count_into(size_t* sources, const Word* words, size_t count) {
    const auto value = [ties = ties_, low = low_](Word word) { return ties(word) - low; };
    auto* const next = counts_.room<size_t>(range_ + 1);
    std::fill_n(next, range_ + 1, 0);
    for (size_t i = 0; i < count; ++i) ++next[value(words[i])];
    for (size_t i = 0, place = 0; i <= range_; ++i) place += std::exchange(next[i], place);
    for (size_t i = 0; i < count; ++i) sources[next[value(words[i])]++] = i;
  }

  [[nodiscard]] size_t position_mask() const { return (size_t{1} << position_bits_) - 1; }

  // Packs the bits of word i from `shift` up, as many as there is room for, above i.
  [[nodiscard]] auto packer(const Word* words, int shift) const {
    return [=, ties = ties_, low = low_, bits = position_bits_](size_t i) {
      return (ties(words[i]) - low) >> shift << bits | i;
    };
  }

  [[nodiscard]] bool any_ties(const size_t* packed, size_t count) const {
    size_t nearest = ~size_t{0};
    vectorized([=, &nearest] {
      size_t least = ~size_t{0};
      for (size_t i = 1; i < count; ++i) least = lesser(least, packed[i - 1] ^ packed[i]);
      nearest = least;
    });
    return nearest <= position_mask();
  }

  // The words are in order by their bits from `shift` up. Sorts each run that ties in those by the
  // next bits down. A word is in as many sorts as its 64 bits have such digits: at most two, in a
  // tile of up to 2^32.
  void refine(const Word* words, size_t* packed, size_t count, int shift) const {
    const size_t mask = position_mask();
    const int next_shift = greater(shift - (64 - position_bits_), 0);
    const auto pack = packer(words, next_shift);
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
      while (end < count && (packed[begin] ^ packed[end]) <= mask) ++end;
      size_t* const run = packed + begin;
      const size_t size = end - begin;
      if (size == 1) continue;
      for (size_t i = 0; i < size; ++i) run[i] = pack(run[i] & mask);
      if (!std::is_sorted(run, run + size)) {
        size < shortest_vqsort_run ? std::sort(run, run + size) : vqsort(run, size);
      }
      if (next_shift != 0) refine(words, run, size, next_shift);
    }
  }

  word_ties<Word> ties_;
  size_t low_ = 0;
  size_t range_ = 0;
  int position_bits_ = 0;
  word_tile<size_t> packed_;
  growing_scratch counts_;
};

}  // namespace lanewise::detail
