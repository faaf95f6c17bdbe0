// What a block keeps in shared memory of one table and of a job's values, and how much that takes.
#pragma once

#include "lanewise/search/near_table.hpp"
#include "lanewise/search/sampled_table.hpp"

namespace lanewise::detail {

// How much of a table a block holds: its keys (a `near_table` or a `sampled_table`), all but the
// keys of a compact table, or the model of a table of sectors.
enum class staging : std::uint8_t { keys, directory, model };

inline constexpr size_t staging_alignment = 16;

// A staged directory may merge neighbouring buckets. Each bit halves it, for about one more probe.
inline constexpr int most_merge_bits = 3;

// Values take their room from L1, which does more for them unless one in this many fits.
inline constexpr size_t least_staged_share = 4;

// A larger index mostly misses L2 anyway, so it leaves that to the values, which are fewer bytes.
inline constexpr size_limit most_cached_index_bytes{40'000'000, 1'000'000};

template <class Word>
LANEWISE_HOST_DEVICE size_t ranks_bytes(const index_layout<Word>& where, int merge_bits = 0) {
  return round_up(((where.buckets() >> merge_bits) + 1) * sizeof(std::uint16_t), staging_alignment);
}

// For all of a bare or compact table's keys.
template <class Word>
LANEWISE_HOST_DEVICE size_t staged_size(size_t keys, int merge_bits = 0) {
  if (!has_model(keys)) return tree_bytes<Word>(keys);
  const index_layout<Word> where(keys);
  return round_up((keys + near_table<Word>::padding) * sizeof(Word), staging_alignment) +
         ranks_bytes(where, merge_bits) + where.model_bytes(model_kind::cells);
}

// The fewest merge bits with which a `near_table` fits in `bytes`, or more than `most_merge_bits`.
template <class Word>
LANEWISE_HOST_DEVICE int merge_bits_for(size_t keys, size_t bytes) {
  if (form_of(keys) != table_form::compact) return most_merge_bits + 1;
  int bits = 0;
  while (bits <= most_merge_bits && staged_size<Word>(keys, bits) > bytes) ++bits;
  return bits;
}

struct staged_sizes {
  size_t table;
  size_t values = 0;
  bool yields_cache = false;  // see `sector_table`

  [[nodiscard]] LANEWISE_HOST_DEVICE size_t values_at() const {
    return round_up(table, staging_alignment);
  }
  [[nodiscard]] size_t total() const { return values_at() + values; }
};

// Divides `room` bytes between a table's `keys` keys and a job's `value_bytes`.
template <class Word>
struct staging_plan {
  size_t keys;
  size_t value_bytes;
  size_t room;

  [[nodiscard]] bool fits_near_table() const {
    return merge_bits_for<Word>(keys, room) <= most_merge_bits;
  }

  // Whether a tree holds at least one key in `spacing`.
  [[nodiscard]] bool samples_every(size_t spacing) const {
    return keys * sizeof(Word) <= spacing * room;
  }

  [[nodiscard]] staged_sizes for_near_table() const {
    const auto with = [&](int merge_bits) {
      return add_values(staged_size<Word>(keys, merge_bits));
    };
    const int wanted = merge_bits_for<Word>(keys, room - lesser(value_bytes, room));
    const staged_sizes merged = with(lesser(wanted, most_merge_bits));
    return merged.values != 0 ? merged : with(merge_bits_for<Word>(keys, room));
  }

  [[nodiscard]] staged_sizes for_tree() const {
    return add_values(lesser(tree_bytes<Word>(keys), room));
  }

  [[nodiscard]] staged_sizes for_model(model_kind kind) const {
    const index_layout<Word> where(keys);
    return {where.model_bytes(kind), 0,
            value_bytes != 0 && where.bytes() > most_cached_index_bytes()};
  }

  [[nodiscard]] staged_sizes for_directory(model_kind kind) const {
    return {for_model(kind).table + ranks_bytes(index_layout<Word>(keys))};
  }

 private:
  [[nodiscard]] staged_sizes add_values(size_t table) const {
    const size_t left = room - lesser(staged_sizes{table}.values_at(), room);
    return {table, left >= value_bytes / least_staged_share ? lesser(left, value_bytes) : 0};
  }
};

}  // namespace lanewise::detail
