// The descent through a table's index, one type for each form.
#pragma once

#include "lanewise/search/bisect.hpp"
#include "lanewise/search/candidates.hpp"
#include "lanewise/search/index_layout.hpp"

namespace lanewise::detail {

template <class Word>
struct bare_table {
  using word = Word;

  const Word* words;
  size_t first;
  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }
  [[nodiscard]] LANEWISE_INLINE size_t offset() const { return first; }
  [[nodiscard]] LANEWISE_INLINE Word key_at(size_t i) const { return words[i]; }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    bisect<std::uint32_t>(table_of, bounds, wanted, found);
  }
};

template <class Word>
struct compact_table : bare_table<Word> {
  bucket_model<Word, std::uint16_t> model;
  const std::uint16_t* ranks;  // of each bucket's first key

  // Narrow, so that positions in it are too.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const {
    return static_cast<std::uint32_t>(this->count);
  }

  // All of a batch must be in one table, here and in the forms below.
  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const compact_table& table = table_of(0);
    std::uint32_t buckets[Count];
    candidates<std::uint32_t> ranks[Count];
    table.model.find_buckets(bounds, buckets);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) ranks[j] = table.rest_of(buckets[j], table.ranks[buckets[j]]);
    table.finish(bounds, ranks);
    bracket_each(table, ranks, wanted, found);
  }

  // The ranks of `bucket` from `low` on.
  [[nodiscard]] LANEWISE_INLINE auto rest_of(std::uint32_t bucket, std::uint32_t low) const {
    return candidates<std::uint32_t>::between(low, ranks[bucket + 1]);
  }

  template <int Count>
  LANEWISE_INLINE void finish(const Word (&bounds)[Count],
                              candidates<std::uint32_t> (&open)[Count]) const {
    try_ends(words_in<Word>{this->words}, bounds, open);
    settle<true>(words_in<Word>{this->words}, bounds, open);
  }
};

template <class Word>
struct vast_table : bare_table<Word> {
  const Word* pyramid;

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const vast_table& table = table_of(0);
    candidates<size_t> ranks[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) ranks[j] = {0, table.count};
    table.finish(bounds, ranks);
    bracket_each(table, ranks, wanted, found);
  }

  // `settle`, in a third of the reads of memory.
  template <class Position, int Count>
  LANEWISE_INLINE void finish(const Word (&bounds)[Count],
                              candidates<Position> (&ranks)[Count]) const {
    try_ends(words_in<Word>{this->words}, bounds, ranks);
    const pyramid_shape shape{this->count};
    const int top = (bit_width(widest_of(ranks)) - 2) / shape.step_bits;
    LANEWISE_NO_UNROLL
    for (int level = lesser(top, shape.levels()); level > 0; --level) {
      const int bits = level * shape.step_bits;
      candidates<Position> groups[Count];
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        const auto [low, more] = ranks[j];
        groups[j] = {low >> bits, ((low + more) >> bits) - (low >> bits)};
      }
      settle(words_in<Word>{pyramid + shape.start(level)}, bounds, groups);
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        const auto [low, more] = ranks[j];
        const Position first = groups[j].low << bits;
        const Position last = first | ((Position{1} << bits) - 1);
        ranks[j] = candidates<Position>::between(greater(low, first), lesser(low + more, last));
      }
    }
    settle(words_in<Word>{this->words}, bounds, ranks);
  }
};

template <class Word>
struct sector_table : vast_table<Word> {
  static constexpr int window = sector<Word>::key_count;
  // Longer descents go one by one: side by side they would push each other's groups out of L1.
  static constexpr std::uint32_t longest_shared_descent = 512;

  bucket_model<Word, std::uint32_t> model;
  const sector<Word>* sectors;
  bool yields_cache = false;  // whether its sectors are the first to leave a GPU's caches

  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const {
    return static_cast<std::uint32_t>(this->count);
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const sector_table& table = table_of(0);
    std::uint32_t buckets[Count];
    table.model.find_buckets(bounds, buckets);
    table.search_sectors(bounds, buckets, wanted, found);
  }

  template <int Count>
  LANEWISE_INLINE void search_sectors(const Word (&bounds)[Count],
                                      const std::uint32_t (&buckets)[Count], sides wanted,
                                      bracket<Word> (&found)[Count]) const {
    sector<Word> read[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      // A sector takes two loads. With others between them, it is often fetched twice.
      if (j != 0) keep_reads_here<Count>();
      read[j] = sector_at(buckets[j]);
    }

    bool crowded[Count];
    bool any_crowded = false;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      crowded[j] = read[j].keys[window - 1] < bounds[j];
      any_crowded |= crowded[j];
      found[j] = search_sector(read[j], bounds[j], wanted);
    }
    if (!any_crowded) return;
    candidates<std::uint32_t> ranks[Count];
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      ranks[j] = {static_cast<std::uint32_t>(found[j].rank), 0};
      if (crowded[j]) ranks[j] = rest_of(buckets[j], ranks[j].low);
    }
    if (Count == 1 || widest_of(ranks) < longest_shared_descent) {
      this->finish(bounds, ranks);
    } else {
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        candidates<std::uint32_t> one[1] = {ranks[j]};
        this->finish({bounds[j]}, one);
        ranks[j] = one[0];
      }
    }
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (crowded[j]) found[j] = bracket_at(*this, ranks[j].low, wanted);
    }
  }

  // The ranks of `bucket` from `low` on.
  [[nodiscard]] LANEWISE_INLINE auto rest_of(std::uint32_t bucket, std::uint32_t low) const {
    const auto next = static_cast<std::uint32_t>(sectors[bucket + 1].rank);
    return candidates<std::uint32_t>::between(low, next + sector<Word>::keys_before);
  }

 private:
  [[nodiscard]] LANEWISE_INLINE sector<Word> sector_at(std::uint32_t bucket) const {
#ifdef __CUDA_ARCH__
    if (yields_cache) {
      const auto* halves = reinterpret_cast<const uint4*>(sectors + bucket);
      const uint4 both[2] = {__ldcs(halves), __ldcs(halves + 1)};
      sector<Word> read;
      __builtin_memcpy(&read, both, sizeof(read));
      return read;
    }
#endif
    return sectors[bucket];
  }

  // The keys round the rank come with the sector, unless the one before lies before it. Uses up
  // `read`.
  [[nodiscard]] LANEWISE_INLINE bracket<Word> search_sector(sector<Word>& read, Word bound,
                                                            sides wanted) const {
    const auto first = static_cast<std::uint32_t>(read.rank);
    const bool reads_before =
        sector<Word>::keys_before == 0 && wanted.before && first > 0 && !(read.keys[0] < bound);
    bracket<Word> found{first, reads_before ? this->words[first - 1] : 0, 0};

    // A binary search in registers: each step moves the half that is left to the front.
    std::uint32_t rank = first;
    LANEWISE_UNROLL
    for (int half = (window + 1) / 2; half > 0; half /= 2) {
      const Word middle = read.keys[half - 1];
      const bool passes = middle < bound;
      rank += passes ? half : 0;
      found.before = passes ? middle : found.before;
      found.after = passes ? found.after : middle;
      LANEWISE_UNROLL
      for (int k = 0; k < half - 1; ++k) read.keys[k] = passes ? read.keys[half + k] : read.keys[k];
    }
    found.rank = rank;
    return found;
  }
};

}  // namespace lanewise::detail
