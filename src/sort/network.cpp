// Rows are transposed, so that a vector holds one column of many rows and a comparator is a minimum
// and a maximum. Groups of eight columns are sorted in registers, and then merged pair by pair.
#include "sort/network.hpp"

#include <bit>

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/cpu/vectorized.hpp"
#include "lanewise/sort/network.hpp"
#include "word_sizes.hpp"

// Vectors of run-time length cannot be held in arrays, so these CPUs use their next best target.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The rows that one vector spans, held as columns. Two groups of `Group` columns fill the
// registers.
template <class Word, int Group>
class column_batch {
  using tag = hn::CappedTag<Word, network_rows<Word>>;
  using vector = hn::Vec<tag>;

 public:
  static constexpr size_t rows = hn::MaxLanes(tag());

  explicit column_batch(size_t length) : length_(length), groups_(divide_up(length, Group)) {}

  void load(const Word* from) {
    for (size_t column = 0; column < length_; column += side) {
      vector square[side];
      for (size_t i = 0; i < side; ++i) square[i] = load_blocks(tag(), from + offset(i, column));
      transpose(square);
      for (size_t i = 0; i < side; ++i) columns_[column + i] = square[i];
    }
    // Padding ties with the largest word, so whichever of the two is kept, the bits are the same.
    for (size_t i = 0; i < Group; ++i)
      columns_[length_ + i] = hn::Set(tag(), hwy::LimitsMax<Word>());
  }

  void sort() {
    for (size_t group = 0; group < groups_; ++group) sort_group(columns_ + group * Group);
    if constexpr (Group > 4) merge_groups();
  }

  // A row's last block may run into the next row, so those are stored first, and from the top.
  void store(Word* to) const {
    for (size_t end = round_up(length_, side); end != 0; end -= side) {
      vector square[side];
      for (size_t i = 0; i < side; ++i) square[i] = columns_[end - side + i];
      transpose(square);
      for (size_t i = 0; i < side; ++i) store_blocks(tag(), square[i], to + offset(i, end - side));
    }
  }

 private:
  // Shuffles are cheap within blocks of 16 bytes, so rows move in squares of this side.
  static constexpr size_t side = lesser(16 / sizeof(Word), rows);

  [[nodiscard]] size_t offset(size_t square_row, size_t column) const {
    return square_row * (rows / side) * length_ + column;
  }

  // Each block of the vector belongs to the next row.
  template <class Tag>
  hn::Vec<Tag> load_blocks(Tag whole, const Word* from) const {
    if constexpr (hn::MaxLanes(Tag()) == side) {
      return hn::LoadU(whole, from);
    } else {
      const hn::Half<Tag> half;
      const Word* upper = from + hn::MaxLanes(half) / side * length_;
      return Combine(whole, load_blocks(half, upper), load_blocks(half, from));
    }
  }

  template <class Tag>
  void store_blocks(Tag whole, hn::Vec<Tag> words, Word* to) const {
    if constexpr (hn::MaxLanes(Tag()) == side) {
      hn::StoreU(words, whole, to);
    } else {
      const hn::Half<Tag> half;
      store_blocks(half, LowerHalf(half, words), to);
      store_blocks(half, UpperHalf(half, words), to + hn::MaxLanes(half) / side * length_);
    }
  }

  // Transposes within each block, by a perfect shuffle for each bit of a row's number.
  template <size_t Bit = 1>
  static void transpose(vector (&square)[side]) {
    if constexpr (Bit < side) {
      vector shuffled[side];
      for (size_t i = 0; i < side / 2; ++i) {
        shuffled[2 * i] = InterleaveLower(tag(), square[i], square[i + side / 2]);
        shuffled[2 * i + 1] = InterleaveUpper(tag(), square[i], square[i + side / 2]);
      }
      for (size_t i = 0; i < side; ++i) square[i] = shuffled[i];
      transpose<2 * Bit>(square);
    }
  }

  struct order_lanes {
    void operator()(vector& a, vector& b) const {
      const vector least = hn::Min(a, b);
      b = hn::Max(a, b);
      a = least;
    }
  };

  static void sort_group(vector* group) {
    vector held[Group];
    for (int i = 0; i < Group; ++i) held[i] = group[i];
    merge_runs<1>(held, order_lanes{});
    merge_runs<2>(held, order_lanes{});
    if constexpr (Group > 4) merge_runs<4>(held, order_lanes{});
    for (int i = 0; i < Group; ++i) group[i] = held[i];
  }

  // Leaves the lesser half of two sorted groups in `low`, and both sorted.
  static void merge_pair(vector* low, vector* high) {
    vector held[2 * Group];
    for (int i = 0; i < Group; ++i) {
      held[i] = low[i];
      held[Group + i] = high[i];
    }
    merge_runs<Group>(held, order_lanes{});
    for (int i = 0; i < Group; ++i) {
      low[i] = held[i];
      high[i] = held[Group + i];
    }
  }

  // Batcher's merge exchange, which takes any count. A network that sorts items also sorts groups,
  // with `merge_pair` as its comparator.
  void merge_groups() {
    const size_t top = std::bit_floor(groups_ - 1);
    for (size_t bit = top; bit != 0; bit /= 2) {
      merge_across(bit, bit, 0);
      for (size_t span = top; span > bit; span /= 2) merge_across(span - bit, bit, bit);
    }
  }

  // Merges each group whose number has `bit` at `value` with the group `gap` further on.
  void merge_across(size_t gap, size_t bit, size_t value) {
    for (size_t low = value; low + gap < groups_; low = (((low | bit) + 1) & ~bit) | value) {
      merge_pair(columns_ + low * Group, columns_ + (low + gap) * Group);
    }
  }

  size_t length_;
  size_t groups_;
  vector columns_[longest_network_row + Group];
};

template <class Word, int Group>
[[LANEWISE_HOT_LOOPS]] void sort_batches(const Word* from, size_t rows, size_t length, Word* to) {
  column_batch<Word, Group> batch(length);
  for (size_t row = 0; row < rows; row += batch.rows) {
    batch.load(from + row * length);
    batch.sort();
    batch.store(to + row * length);
  }
}

template <class Word>
void sort_rows(const Word* from, size_t rows, size_t length, Word* to) {
  (length <= 4 ? sort_batches<Word, 4> : sort_batches<Word, 8>)(from, rows, length, to);
}

// A vector's worth of segments is padded to the length of the first. Each then moves in the same
// number of vectors, so no branch depends on its own length.
template <class Word>
void sort_ragged(Word* words, const extent* segments, size_t count) {
  const hn::CappedTag<Word, network_rows<Word>> tag;
  const size_t lanes = hn::Lanes(tag);
  const auto padding = hn::Set(tag, hwy::LimitsMax<Word>());
  alignas(64) Word sorted[network_rows<Word> * (longest_network_row + 2)];
  Word* const padded = sorted + network_rows<Word>;
  for (size_t first = 0; first < count; first += lanes) {
    const size_t rows = lesser(lanes, count - first);
    const size_t length = segments[first].size;
    const auto for_each_vector = [&](const auto& body) HWY_ATTR {
      for (size_t row = 0; row < rows; ++row) {
        const auto [begin, size] = segments[first + row];
        for (size_t i = 0; i < length; i += lanes) {
          body(words + begin + i, row * length + i,
               hn::FirstN(tag, lesser(size - lesser(i, size), lanes)));
        }
      }
    };
    for_each_vector([&](const Word* from, size_t slot, auto inside) HWY_ATTR {
      hn::StoreU(hn::IfThenElse(inside, hn::LoadU(tag, from), padding), tag, padded + slot);
    });
    for (size_t i = rows * length; i <= lanes * length; i += lanes) {
      hn::StoreU(padding, tag, padded + i);
    }
    sort_rows(padded, rows, length, sorted);
    for_each_vector([&](Word* to, size_t slot, auto inside) HWY_ATTR {
      hn::BlendedStore(hn::LoadU(tag, sorted + slot), inside, tag, to);
    });
  }
}

void sort_any_rows(size_t word_bytes, const void* from, size_t rows, size_t length, void* to) {
  with_word_of_size(word_bytes, [&]<class Word>(Word) {
    sort_rows(static_cast<const Word*>(from), rows, length, static_cast<Word*>(to));
  });
}

void sort_any_ragged(size_t word_bytes, void* words, const extent* segments, size_t count) {
  with_word_of_size(word_bytes, [&]<class Word>(Word) {
    sort_ragged(static_cast<Word*>(words), segments, count);
  });
}

}  // namespace lanewise::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(sort_any_rows);
HWY_EXPORT(sort_any_ragged);

void sort_by_network(size_t word_bytes, const void* from, size_t rows, size_t length, void* to) {
  HWY_DYNAMIC_DISPATCH(sort_any_rows)(word_bytes, from, rows, length, to);
}

void sort_by_network(size_t word_bytes, void* words, const extent* segments, size_t count) {
  HWY_DYNAMIC_DISPATCH(sort_any_ragged)(word_bytes, words, segments, count);
}

}  // namespace lanewise::detail
#endif
