// Where the parts of a table's index lie. All of it follows from the table's size, so an index can
// be allocated, and each table can find its part, without a look at the keys.
//
// An index holds every key's tie word, and for each table that is not bare:
//
//   header | cells | knot tree | knot pieces | directory | pyramid
#pragma once

#include "lanewise/search/bucket_model.hpp"

namespace lanewise::detail {

enum class table_form : std::uint8_t {
  bare,     // so short that a binary search is as fast as any index
  compact,  // a 16-bit rank for each bucket, so that it fits in shared memory or a near cache
  sectors,  // a bucket is its rank and its keys, so that a query is one read of far memory
  vast,     // too long for 32-bit ranks: the pyramid alone
};

inline constexpr size_t shortest_compact_table = 128;
inline constexpr size_t shortest_sector_table = size_t{1} << 16;
inline constexpr size_t shortest_vast_table = size_t{1} << 32;

LANEWISE_INLINE table_form form_of(size_t keys) {
  if (keys < shortest_compact_table) return table_form::bare;
  if (keys < shortest_sector_table) return table_form::compact;
  return keys < shortest_vast_table ? table_form::sectors : table_form::vast;
}

LANEWISE_INLINE bool has_model(size_t keys) {
  return keys >= shortest_compact_table && keys < shortest_vast_table;
}

// What a GPU reads from memory at once: a bucket's first keys, and the rank of the first of them.
template <class Word>
struct alignas(32) sector {
  static constexpr int key_count = 32 / sizeof(Word) - 1;
  // Where there is room they start with the key before the bucket, which as-of and interpolation
  // would otherwise read for a third of their queries.
  static constexpr std::uint32_t keys_before = sizeof(Word) == 4 ? 1 : 0;

  Word rank;
  Word keys[key_count];
};

// Level k of the pyramid holds the last of every 8^k words, so each step of a descent reads one
// group of eight. It bounds the search of a crowded bucket, whatever the keys.
struct pyramid_shape {
  static constexpr int step_bits = 3;

  size_t keys;

  // The levels lie smallest first, each starting at a quarter of its own size. They stop before
  // they fall below 128 words, where that would make them overlap.
  [[nodiscard]] LANEWISE_INLINE int levels() const { return (bit_width(keys) - 8) / step_bits; }
  [[nodiscard]] LANEWISE_INLINE size_t size(int level) const { return keys >> level * step_bits; }
  [[nodiscard]] LANEWISE_INLINE size_t start(int level) const { return size(level) / 32 * 8; }
  [[nodiscard]] LANEWISE_INLINE size_t words() const { return start(1) + size(1); }
};

template <class Word>
class index_layout {
 public:
  static constexpr size_t alignment = 32;

  LANEWISE_INLINE explicit index_layout(size_t keys) : keys_(keys) {}

  [[nodiscard]] LANEWISE_INLINE table_form form() const { return form_of(keys_); }

  // A piece for 16 keys or more and a cell for 2, but no more than stay in shared memory. A piece
  // that spans a gap between clusters crowds all its keys, so long tables take many.
  [[nodiscard]] LANEWISE_INLINE int knot_levels() const {
    return lesser(bit_width(keys_) - (keys_ < 32'768 ? 5 : 6), 12);
  }
  [[nodiscard]] LANEWISE_INLINE std::uint32_t pieces() const { return 1U << knot_levels(); }
  [[nodiscard]] LANEWISE_INLINE std::uint32_t cells() const {
    return 1U << lesser(bit_width(keys_) - 2, 11);
  }

  // A compact table has a bucket a key, and up to four while that takes little of a block's shared
  // memory. A sector is at most half full on average, so that few overflow.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t buckets() const {
    const size_t wanted =
        is_compact() ? greater(keys_, lesser(4 * keys_, 16384)) : keys_ * sizeof(Word) / 12;
    return static_cast<std::uint32_t>(wanted) >> knot_levels() << knot_levels();
  }

  // Offsets in bytes.
  static constexpr size_t cells_at = round_up(sizeof(model_header<Word>), alignment);

  [[nodiscard]] LANEWISE_INLINE size_t knot_tree_at() const {
    return cells_at +
           cells() * (is_compact() ? sizeof(cell<std::uint16_t>) : sizeof(cell<std::uint32_t>));
  }

  [[nodiscard]] LANEWISE_INLINE size_t pieces_at() const {
    return knot_tree_at() + pieces() * sizeof(Word);
  }

  [[nodiscard]] LANEWISE_INLINE size_t directory_at() const {
    return pieces_at() + pieces() * sizeof(knot_piece<Word>);
  }

  [[nodiscard]] LANEWISE_INLINE size_t model_bytes(model_kind kind) const {
    return greater(kind == model_kind::knots ? 0 : knot_tree_at() - cells_at,
                   kind == model_kind::cells ? 0 : directory_at() - knot_tree_at());
  }

  // The directory has one entry past the last bucket.
  [[nodiscard]] LANEWISE_INLINE size_t pyramid_at() const {
    if (form() == table_form::vast) return 0;
    return directory_at() + (size_t{buckets()} + 1) * (is_compact() ? 2 : sizeof(sector<Word>));
  }

  [[nodiscard]] size_t bytes() const {
    if (form() == table_form::bare) return 0;
    return pyramid_at() + (is_compact() ? 0 : pyramid_shape{keys_}.words() * sizeof(Word));
  }

  // Enough for every table of up to this size, with its alignment. A table's part can then start at
  // this multiple of its first key's position.
  [[nodiscard]] size_t bytes_per_key() const {
    if (form() == table_form::bare) return 0;
    return 3 * sizeof(Word);
  }

 private:
  [[nodiscard]] LANEWISE_INLINE bool is_compact() const { return keys_ < shortest_sector_table; }

  size_t keys_;
};

}  // namespace lanewise::detail
