// How many blocks share a segment: each takes a chunk of it.
//
// Chunks have `chunk_items`, `count()` and `operator[]`. A segment's chunks are neighbours.
#pragma once

#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

// Several waves of blocks, and counters that take well under a byte a key.
inline size_t radix_chunk_items(size_t items) {
  constexpr size_limit step{8192, 1024};
  constexpr size_t wanted_chunks = 1024;
  return round_up(divide_up(greater(items, 1), wanted_chunks), step());
}

struct chunk {
  extent segment;
  unsigned index;
  unsigned of;  // the chunks of the segment

  [[nodiscard]] __device__ extent place(size_t chunk_items) const {
    const size_t before = index * chunk_items;
    return {segment.begin + before, lesser(segment.size - before, chunk_items)};
  }
};

struct row_chunks {
  explicit row_chunks(const row_layout& layout)
      : chunk_items(radix_chunk_items(layout.rows * layout.length)),
        rows(layout),
        per_row(divide_up(layout.length, chunk_items)) {}

  [[nodiscard]] LANEWISE_INLINE size_t count() const { return rows.count() * per_row; }

  __device__ chunk operator[](size_t i) const {
    return {rows[i / per_row], static_cast<unsigned>(i % per_row), static_cast<unsigned>(per_row)};
  }

  size_t chunk_items;
  row_layout rows;
  size_t per_row;
};

// Chunks that the device lists, in any order of their segments.
struct listed_chunks {
  size_t chunk_items;
  chunk* chunks;
  unsigned long long* asked_for;
  size_t room;

  [[nodiscard]] __device__ size_t count() const { return lesser<size_t>(*asked_for, room); }
  __device__ chunk operator[](size_t i) const { return chunks[i]; }

  // Only segments that overlap, from offsets that fall, can find no room. They go unsorted.
  __device__ void add(extent segment) const {
    const auto count = static_cast<unsigned>(divide_up(segment.size, chunk_items));
    const size_t first = atomicAdd(asked_for, static_cast<unsigned long long>(count));
    for (unsigned i = 0; i < count && first + i < room; ++i) {
      chunks[first + i] = first + count <= room ? chunk{segment, i, count} : chunk{{}, 0, 1};
    }
  }
};

}  // namespace lanewise::detail
