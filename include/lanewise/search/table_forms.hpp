// The descent through a table's index, one type for each form.
#pragma once

#include "lanewise/search/bisect.hpp"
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

  // The rank of `bound`, known to be from `low` to `high`.
  template <class Position>
  [[nodiscard]] LANEWISE_INLINE Position rank_between(Position low, Position high,
                                                      Word bound) const {
    return partition_point(low, high, [&](Position i) { return words[i] < bound; });
  }

  // A bucket is often crowded by one repeated key, and then the rank is at one of its ends. Closes
  // the range if so.
  LANEWISE_INLINE void try_ends(std::uint32_t& low, std::uint32_t& high, Word bound) const {
    if (high <= low || high - low <= 16) return;
    if (words[high - 1] < bound) {
      low = high;
    } else if (words[low] >= bound) {
      high = low;
    }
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
    std::uint32_t rank[Count];
    table.model.find_buckets(bounds, buckets);
    table.search_buckets(bounds, buckets, rank);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) found[j] = bracket_at(table, rank[j], wanted);
  }

  // The rank of `bound`, which is in `bucket` and known to be at least `low`.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t search_crowded(std::uint32_t bucket,
                                                             std::uint32_t low, Word bound) const {
    return search_rest(low, ranks[bucket + 1], bound);
  }

 private:
  // A binary search of just the bucket, which reads nothing where that is empty.
  template <int Count>
  LANEWISE_INLINE void search_buckets(const Word (&bounds)[Count],
                                      const std::uint32_t (&buckets)[Count],
                                      std::uint32_t (&rank)[Count]) const {
    std::uint32_t high[Count];
    std::uint32_t probe[Count];
    bool open = false;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      rank[j] = ranks[buckets[j]];
      high[j] = ranks[buckets[j] + 1];
      open |= rank[j] < high[j];
    }
    constexpr int usual_steps = 3;  // settle any bucket that is not crowded
    LANEWISE_UNROLL
    for (int step = 0; step < usual_steps; ++step) {
      if (!open) return;
      Word seen[Count];
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        probe[j] = (rank[j] + high[j]) / 2;
        seen[j] = rank[j] < high[j] ? this->words[probe[j]] : ~Word{0};
      }
      open = false;
      LANEWISE_UNROLL
      for (int j = 0; j < Count; ++j) {
        if (seen[j] < bounds[j]) {
          rank[j] = probe[j] + 1;
        } else {
          high[j] = probe[j];
        }
        open |= rank[j] < high[j];
      }
    }
    if (!open) return;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) rank[j] = search_rest(rank[j], high[j], bounds[j]);
  }

  [[nodiscard]] LANEWISE_INLINE std::uint32_t search_rest(std::uint32_t low, std::uint32_t high,
                                                          Word bound) const {
    this->try_ends(low, high, bound);
    return this->rank_between(low, high, bound);
  }
};

template <class Word>
struct vast_table : bare_table<Word> {
  const Word* pyramid;

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const vast_table& table = table_of(0);
    for (int j = 0; j < Count; ++j) {
      found[j] = bracket_at(table, table.descend(size_t{0}, table.count, bounds[j]), wanted);
    }
  }

  // `rank_between`, in a third of the reads.
  template <class Position>
  [[nodiscard]] LANEWISE_INLINE Position descend(Position low, Position high, Word bound) const {
    const pyramid_shape shape{this->count};
    const int top = high > low ? (bit_width(high - low) - 2) / shape.step_bits : 0;
    LANEWISE_NO_UNROLL
    for (int level = lesser(top, shape.levels()); level > 0; --level) {
      const int bits = level * shape.step_bits;
      const Word* lasts = pyramid + shape.start(level);
      const Position group =
          partition_point(low >> bits, high >> bits, [&](Position i) { return lasts[i] < bound; });
      low = greater(low, group << bits);
      high = lesser(high, group << bits | ((Position{1} << bits) - 1));
    }
    return this->rank_between(low, high, bound);
  }
};

template <class Word>
struct sector_table : vast_table<Word> {
  static constexpr int window = sector<Word>::key_count;

  bucket_model<Word, std::uint32_t> model;
  const sector<Word>* sectors;

  [[nodiscard]] LANEWISE_INLINE std::uint32_t size() const {
    return static_cast<std::uint32_t>(this->count);
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const sector_table& table = table_of(0);
    std::uint32_t buckets[Count];
    sector<Word> read[Count];
    table.model.find_buckets(bounds, buckets);
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) read[j] = table.sectors[buckets[j]];

    bool crowded[Count];
    bool any_crowded = false;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      crowded[j] = read[j].keys[window - 1] < bounds[j];
      any_crowded |= crowded[j];
      found[j] = table.search_sector(read[j], bounds[j], wanted);
    }
    if (!any_crowded) return;
    LANEWISE_UNROLL
    for (int j = 0; j < Count; ++j) {
      if (!crowded[j]) continue;
      const auto low = static_cast<std::uint32_t>(found[j].rank);
      found[j] = bracket_at(table, table.search_crowded(buckets[j], low, bounds[j]), wanted);
    }
  }

  // The rank of `bound`, which is in `bucket` and known to be at least `low`.
  [[nodiscard]] LANEWISE_INLINE std::uint32_t search_crowded(std::uint32_t bucket,
                                                             std::uint32_t low, Word bound) const {
    auto high = static_cast<std::uint32_t>(sectors[bucket + 1].rank) + sector<Word>::keys_before;
    this->try_ends(low, high, bound);
    return this->descend(low, high, bound);
  }

 private:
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
