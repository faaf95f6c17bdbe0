// Copies a table's index into a block's shared memory, where random reads are several times faster.
#pragma once

#include "lanewise/search/view.hpp"

namespace lanewise {
namespace detail {

// How much of a table a block holds, from the most to the least.
enum class staging : std::uint8_t { keys, directory, model };

inline constexpr size_t staging_alignment = 16;

template <class Word>
__host__ __device__ size_t staged_size(size_t keys, staging depth) {
  const index_layout<Word> where(keys);
  // Only the kind of piece that the table uses is copied.
  size_t bytes =
      greater(where.knot_tree_at() - where.cells_at, where.directory_at() - where.knot_tree_at());
  if (depth == staging::model) return bytes;
  bytes += round_up((where.buckets() + 1) * sizeof(std::uint16_t), staging_alignment);
  return bytes + (depth == staging::keys ? keys * sizeof(Word) : 0);
}

// Hands out shared memory from front to back. All of a block's threads make each copy together.
class stager {
 public:
  __device__ explicit stager(void* shared) : next_(static_cast<char*>(shared)) {}

  template <class T>
  __device__ const T* copy(const T* from, size_t count) {
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const auto bytes = static_cast<unsigned>(count * sizeof(T));
    const bool aligned = reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4) == 0;
    const unsigned packs = aligned ? bytes / sizeof(uint4) : 0;
    T* to = reinterpret_cast<T*>(next_);
#pragma unroll 4
    for (unsigned i = thread; i < packs; i += threads) {
      reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
    }
    for (unsigned i = packs * sizeof(uint4) / sizeof(T) + thread; i < count; i += threads)
      to[i] = from[i];
    next_ += round_up(bytes, staging_alignment);
    return to;
  }

  // Repoints both kinds of piece, so that the compiler sees every read go to shared memory.
  template <class Word, class Rank>
  __device__ void copy_model(bucket_model<Word, Rank>& model) {
    const size_t pieces = size_t{1} << model.knot_levels;
    const size_t knot_bytes = pieces * (sizeof(Word) + sizeof(knot_piece<Word>));
    const void* from = model.by_knots ? static_cast<const void*>(model.knot_tree) : model.cells;
    const char* to = copy(static_cast<const char*>(from),
                          model.by_knots ? knot_bytes : 2 * pieces * sizeof(cell<Rank>));
    model.cells = reinterpret_cast<const cell<Rank>*>(to);
    model.knot_tree = reinterpret_cast<const Word*>(to);
    model.pieces = reinterpret_cast<const knot_piece<Word>*>(model.knot_tree + pieces);
  }

 private:
  char* next_;
};

// For a compact table, or with `staging::model` one of sectors. The caller adds the barrier.
template <staging Depth, class Word>
__device__ auto stage_table(const indexed_table<Word>& table, void* shared) {
  stager into(shared);
  if constexpr (Depth == staging::model) {
    auto staged = table.as_sectors();
    into.copy_model(staged.model);
    return staged;
  } else {
    const auto compact = table.as_compact();
    compact_table<Word, Depth == staging::keys> staged{compact, compact.model, compact.ranks};
    if constexpr (Depth == staging::keys) staged.words = into.copy(staged.words, staged.count);
    staged.ranks = into.copy(staged.ranks, table.layout().buckets() + 1);
    into.copy_model(staged.model);
    return staged;
  }
}

// A table that is staged if it was short enough, and otherwise as it was.
template <class Word>
struct maybe_staged_table : bare_table<Word> {
  bool is_staged;
  compact_table<Word, true> staged;
  indexed_table<Word> unstaged;

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const maybe_staged_table& table = table_of(0);
    if (table.is_staged) {
      table.staged.find(always{table.staged}, bounds, wanted, found);
    } else {
      table.unstaged.find(always{table.unstaged}, bounds, wanted, found);
    }
  }
};

}  // namespace detail

/// The shared memory in which `stage` can hold a table of `keys` keys. It is 0 for a table that
/// staging does not serve: one of fewer than 128 keys, or of 65,536 or more.
template <class Key>
__host__ __device__ std::size_t staged_bytes(std::size_t keys) {
  return detail::form_of(keys) == detail::table_form::compact
             ? detail::staged_size<detail::word_t<Key>>(keys, detail::staging::keys)
             : 0;
}

/// Copies a table into the `bytes` of shared memory at `shared`, which is aligned to 16, and
/// returns a view with the same methods that searches it there. A table that does not fit stays
/// where it is, and the view still works. Every thread of the block must make the call, which is a
/// barrier.
template <class Key>
__device__ auto stage(const table_view<Key>& view, void* shared, std::size_t bytes) {
  const std::size_t needed = staged_bytes<Key>(view.size());
  detail::maybe_staged_table<detail::word_t<Key>> table{
      view.table, needed != 0 && needed <= bytes, {}, view.table};
  __syncthreads();  // the block may still be searching the table that it staged here before
  if (table.is_staged)
    table.staged = detail::stage_table<detail::staging::keys>(view.table, shared);
  __syncthreads();
  return table_view<Key, decltype(table)>{table};
}

}  // namespace lanewise
