// Copies a table into a block's shared memory, where random reads are several times faster.
#pragma once

#include "lanewise/search/near_table.hpp"
#include "lanewise/search/plain_table.hpp"
#include "lanewise/search/view.hpp"

namespace lanewise {
namespace detail {

// How much of a table a block holds: everything, all but the keys of a compact table, or the model
// of a table of sectors.
enum class staging : std::uint8_t { keys, directory, model };

inline constexpr size_t staging_alignment = 16;

template <class Word>
__host__ __device__ size_t tree_bytes(size_t keys) {
  return (keys + 1) * sizeof(Word);
}

template <class Word>
__host__ __device__ size_t staged_size(size_t keys, staging depth) {
  if (!has_model(keys)) return tree_bytes<Word>(keys);
  const index_layout<Word> where(keys);
  const size_t cells = where.knot_tree_at() - where.cells_at;
  const size_t model = greater(cells, where.directory_at() - where.knot_tree_at());
  const size_t ranks = round_up((where.buckets() + 1) * sizeof(std::uint16_t), staging_alignment);
  if (depth == staging::keys)
    return round_up((keys + near_table<Word>::padding) * sizeof(Word), staging_alignment) + ranks +
           cells;
  return depth == staging::directory ? ranks + model : model;
}

// Hands out shared memory from front to back. All of a block's threads make each copy together, and
// the caller adds the barrier.
class stager {
 public:
  __device__ stager(void* shared, size_t bytes)
      : next_(static_cast<char*>(shared)),
        bytes_(bytes),
        threads_(blockDim.x * blockDim.y * blockDim.z),
        thread_(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) {}

  template <staging Depth, class Word>
  __device__ auto stage(const indexed_table<Word>& table) {
    if constexpr (Depth == staging::model) {
      auto staged = table.as_sectors();
      copy_model(staged.model, table.layout());
      return staged;
    } else if constexpr (Depth == staging::directory) {
      auto staged = table.as_compact();
      staged.ranks = copy(staged.ranks, table.layout().buckets() + 1);
      copy_model(staged.model, table.layout());
      return staged;
    } else {
      // Every pointer leads to shared memory in either case, which lets the compiler see so.
      const bool as_tree = !has_model(table.count) || table.by_knots() ||
                           staged_size<Word>(table.count, Depth) > bytes_;
      const size_t buckets = as_tree ? 0 : table.layout().buckets();
      auto sorted = as_tree ? compact_table<Word>{table, {}, nullptr} : table.as_compact();
      const auto tree = tree_of(table, as_tree);
      sorted.words =
          copy(table.words, as_tree ? 0 : table.count, as_tree ? 0 : near_table<Word>::padding);
      sorted.ranks = copy(sorted.ranks, as_tree ? 0 : buckets + 1);
      sorted.model.cells = copy(sorted.model.cells, as_tree ? 0 : table.layout().cells());
      return near_table<Word>{sorted, probes_for(sorted, buckets), tree, as_tree};
    }
  }

  template <staging Depth, class Keys, class Word = typename plain_table<Keys>::word>
  __device__ near_table<Word> stage(const plain_table<Keys>& table) {
    return {{{nullptr, table.offset(), table.size()}, {}, nullptr}, 0, tree_of(table, true), true};
  }

 private:
  // `padding` more items follow the copy, with all their bits set.
  template <class T>
  __device__ const T* copy(const T* from, size_t count, unsigned padding = 0) {
    const auto bytes = static_cast<unsigned>(count * sizeof(T));
    const bool aligned = reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4) == 0;
    const unsigned packs = aligned ? bytes / sizeof(uint4) : 0;
    T* to = reinterpret_cast<T*>(next_);
#pragma unroll 4
    for (unsigned i = thread_; i < packs; i += threads_) {
      reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
    }
#pragma unroll 1
    for (unsigned i = packs * sizeof(uint4) / sizeof(T) + thread_; i < count; i += threads_)
      to[i] = from[i];
#pragma unroll 1
    for (unsigned i = thread_; i < padding * sizeof(T); i += threads_)
      next_[bytes + i] = static_cast<char>(0xff);
    next_ += round_up(bytes + padding * sizeof(T), staging_alignment);
    return to;
  }

  // Copies the kind of piece that the table uses, and points both kinds at the copy.
  template <class Word, class Rank>
  __device__ void copy_model(bucket_model<Word, Rank>& model, const index_layout<Word>& where) {
    const void* from = model.by_knots ? static_cast<const void*>(model.knot_tree) : model.cells;
    const char* to = copy(static_cast<const char*>(from),
                          model.by_knots ? where.directory_at() - where.knot_tree_at()
                                         : where.knot_tree_at() - where.cells_at);
    model.cells = reinterpret_cast<const cell<Rank>*>(to);
    model.knot_tree = reinterpret_cast<const Word*>(to);
    model.pieces = reinterpret_cast<const knot_piece<Word>*>(model.knot_tree + where.pieces());
  }

  // The fewest probes whose window holds nearly every bucket that any window could.
  template <class Word>
  __device__ int probes_for(const compact_table<Word>& table, size_t buckets) const {
    using near = near_table<Word>;
    __syncthreads();
    unsigned widest = 0;
#pragma unroll 4
    for (unsigned i = thread_; i < buckets; i += threads_) {
      const unsigned keys = table.ranks[i + 1] - table.ranks[i];
      if (keys < near::padding) widest = greater(widest, keys);
    }
    const auto tolerated = static_cast<int>(lesser(table.size() / 512, threads_ / 4));
    int probes = near::fewest_probes;
    while (__syncthreads_count(widest >> probes != 0) > tolerated) ++probes;
    return probes;
  }

  // Claims no memory: a tree that is filled is all that is staged.
  template <class Table, class Word = typename Table::word>
  __device__ word_tree<Word> tree_of(const Table& table, bool fill) const {
    Word* nodes = reinterpret_cast<Word*>(next_);
    const auto size = static_cast<unsigned>(table.size());
    const auto tree = word_tree<Word>::of(nodes, size);
#pragma unroll 8
    for (unsigned i = thread_; fill && i < size; i += threads_)
      nodes[tree.node_of(i)] = word_at(table, i);
    return tree;
  }

  char* next_;
  size_t bytes_;
  unsigned threads_;
  unsigned thread_;
};

// A table that is staged if there was room, and otherwise as it was.
template <class Word>
struct maybe_staged_table : indexed_table<Word> {
  bool is_staged;
  near_table<Word> staged;

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const maybe_staged_table& table = table_of(0);
    if (table.is_staged) {
      near_table<Word>::find(always{table.staged}, bounds, wanted, found);
    } else {
      indexed_table<Word>::find(table_of, bounds, wanted, found);
    }
  }
};

}  // namespace detail

/// The shared memory that `stage` can use for a table of `keys` keys. It is 0 from 65,536 keys on,
/// where staging does not serve.
template <class Key>
__host__ __device__ std::size_t staged_bytes(std::size_t keys) {
  return keys < detail::shortest_sector_table
             ? detail::staged_size<detail::word_t<Key>>(keys, detail::staging::keys)
             : 0;
}

/// Copies a table into the `bytes` of shared memory at `shared`, which is aligned to 16, and
/// returns a view with the same methods that searches it there. A table that does not fit stays
/// where it is, and the view still works. Every thread of the block must make the call, which is a
/// barrier.
template <class Key>
__device__ auto stage(const table_view<Key>& view, void* shared, std::size_t bytes) {
  using word = detail::word_t<Key>;
  const bool fits =
      view.size() < detail::shortest_sector_table && detail::tree_bytes<word>(view.size()) <= bytes;
  detail::maybe_staged_table<word> table{view.table, fits, {}};
  __syncthreads();  // the block may still be searching the table that it staged here before
  if (fits) table.staged = detail::stager(shared, bytes).stage<detail::staging::keys>(view.table);
  __syncthreads();
  return table_view<Key, decltype(table)>{table};
}

}  // namespace lanewise
