// Maps a word to a bucket, so that buckets hold about equally many of a table's keys.
//
// A search needs only that the map never falls; how even it is decides just the speed. It is a
// piecewise linear picture of the keys' distribution, with one of two kinds of piece:
//
//   cells   Pieces of equal width, found by one multiplication. Each has buckets in proportion to
//           its keys. Floats' words grow like logarithms, so this also suits keys that span
//           decades.
//   knots   Pieces of equal count, found by descending a small tree. Slower, but blind to outliers
//           and to clusters narrower than a cell. Taken where cells would leave buckets crowded.
#pragma once

#include "lanewise/search/word_tree.hpp"

namespace lanewise::detail {

enum class model_kind : std::uint8_t { cells, knots, either };

struct cell_position {
  std::uint32_t cell;
  std::uint32_t through;  // how far through it, in units of 2^-32
};

// What the index stores of a table's model besides its pieces.
template <class Word>
struct alignas(16) model_header {
  Word low;   // the first key
  Word span;  // from there to the last
  std::uint32_t shift;
  std::uint32_t multiplier;
  std::uint32_t crowded_keys;  // an estimate, for cells

  LANEWISE_INLINE static model_header between(Word first, Word last, std::uint32_t cells) {
    const Word span = greater(last, first) - first;
    const auto shift = static_cast<std::uint32_t>(greater(bit_width(span) - 32, 0));
    const std::uint64_t multiplier =
        (std::uint64_t{cells} << 32) / ((std::uint64_t{span} >> shift) + 1);
    return {first, span, shift, static_cast<std::uint32_t>(lesser(multiplier, 0xffffffffU)), 0};
  }

  [[nodiscard]] LANEWISE_INLINE Word above_low(Word word) const { return greater(word, low) - low; }

  [[nodiscard]] LANEWISE_INLINE cell_position position_of(Word word) const {
    Word reduced = lesser(above_low(word), span);
    if constexpr (sizeof(Word) == 8) reduced >>= shift;
    const auto offset = static_cast<std::uint32_t>(reduced);
    return {multiply_high(offset, multiplier), offset * multiplier};
  }
};

template <class Rank>
struct alignas(2 * sizeof(Rank)) cell {
  Rank first_bucket;
  Rank buckets;

  [[nodiscard]] LANEWISE_INLINE std::uint32_t bucket_at(cell_position position) const {
    return first_bucket + multiply_high(position.through, buckets);
  }
};

// The words above one knot, up to and including the next.
template <class Word>
struct alignas(2 * sizeof(Word)) knot_piece {
  Word knot;
  float buckets_per_word;
};

template <class Word, class Rank>
struct bucket_model {
  model_header<Word> header;
  bool by_knots;
  std::uint32_t piece_count;  // a power of two
  std::uint32_t buckets_per_piece;
  const cell<Rank>* cells;
  const Word* knot_tree;  // a `word_tree` of all knots but the first
  const knot_piece<Word>* pieces;

  template <int Count>
  LANEWISE_INLINE void find_buckets(const Word (&words)[Count],
                                    std::uint32_t (&buckets)[Count]) const {
    if (by_knots) return find_by_knots(words, buckets);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) buckets[j] = bucket_by_cells(words[j]);
  }

  [[nodiscard]] LANEWISE_INLINE std::uint32_t bucket_by_cells(Word word) const {
    const cell_position position = header.position_of(word);
    const cell<Rank> found = cells[position.cell];
    return found.bucket_at(position);
  }

  [[nodiscard]] LANEWISE_INLINE std::uint32_t bucket_of(Word word) const {
    std::uint32_t bucket[1];
    find_buckets<1>({word}, bucket);
    return bucket[0];
  }

 private:
  template <int Count>
  LANEWISE_INLINE void find_by_knots(const Word (&words)[Count],
                                     std::uint32_t (&buckets)[Count]) const {
    bracket<Word> found[Count];
    word_tree<Word>{knot_tree, piece_count, 0}.find(words, {}, found);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      const auto number = static_cast<std::uint32_t>(found[j].rank);
      const knot_piece<Word> piece = pieces[number];
      // A lone multiplication rounds alike under any compiler flags, as the build and the search
      // must.
      const float through =
          static_cast<float>(greater(words[j], piece.knot) - piece.knot) * piece.buckets_per_word;
      const auto last = static_cast<float>(buckets_per_piece - 1);
      buckets[j] = number * buckets_per_piece + static_cast<std::uint32_t>(lesser(through, last));
    }
  }
};

}  // namespace lanewise::detail
