// Copies a table into a block's shared memory, where random reads are several times faster.
#pragma once

#include "lanewise/search/near_values.hpp"
#include "lanewise/search/plain_table.hpp"
#include "lanewise/search/sparse_table.cuh"
#include "lanewise/search/staging_plan.hpp"
#include "lanewise/search/view.hpp"
#include "lanewise/search/warp_sectors.cuh"

namespace lanewise {
namespace detail {

// Hands out shared memory from front to back. All of a block's threads make each copy together, and
// the caller adds the barrier.
class stager {
 public:
  __device__ stager(void* shared, size_t bytes)
      : next_(static_cast<char*>(shared)),
        bytes_(bytes),
        threads_(blockDim.x * blockDim.y * blockDim.z),
        thread_(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) {}

  // Calls `use` with the staged table.
  template <staging Depth, class Word, class Use>
  __device__ void stage(const indexed_table<Word>& table, const Use& use) {
    if constexpr (Depth == staging::model) {
      warp_sector_table<Word> staged{table.as_sectors()};
      copy_model(staged.model, table.layout());
      use(staged);
    } else if constexpr (Depth == staging::directory) {
      auto staged = table.as_compact();
      staged.ranks = copy(staged.ranks, table.layout().buckets() + 1);
      copy_model(staged.model, table.layout());
      use(staged);
    } else {
      const int merge_bits = merge_bits_for<Word>(table.count, bytes_);
      if (merge_bits > most_merge_bits || table.by_knots()) {
        return use(sample<bare_table<Word>>(table));
      }
      const unsigned buckets = table.layout().buckets() >> merge_bits;
      auto sorted = table.as_compact();
      sorted.words = copy(table.words, table.count, 0, near_table<Word>::padding);
      sorted.ranks = copy(sorted.ranks, buckets + 1, merge_bits);
      sorted.model.cells = copy(sorted.model.cells, table.layout().cells());
      use(near_table<Word>{sorted, merge_bits, probes_for(sorted, buckets)});
    }
  }

  template <staging Depth, class Keys, class Use>
  __device__ void stage(const plain_table<Keys>& table, const Use& use) {
    use(sparse_table<plain_table<Keys>>{sample(table)});
  }

  // `table`, with as many of the first `values` as fit.
  template <class Table, class Value>
  __device__ table_with_values<Table, Value> add_values(const Table& table,
                                                        const dense_array<const Value>& values) {
    const size_t count = lesser(values.size(), bytes_ / sizeof(Value));
    return {table, copy(values.items, count), static_cast<std::uint32_t>(count)};
  }

 private:
  // Calls `write(i, read(i))` for each i below `count`. A thread's reads are in flight together,
  // which unrolling alone does not bring about.
  template <class Read, class Write>
  __device__ void deal(unsigned count, const Read& read, const Write& write) const {
    constexpr unsigned batch = 4;
#pragma unroll 1
    for (unsigned first = thread_; first < count; first += batch * threads_) {
      decltype(read(first)) items[batch];
#pragma unroll
      for (unsigned j = 0; j < batch; ++j) items[j] = read(lesser(first + j * threads_, count - 1));
#pragma unroll
      for (unsigned j = 0; j < batch; ++j) {
        if (first + j * threads_ < count) write(first + j * threads_, items[j]);
      }
    }
  }

  // Item i of the copy is `from[i << stride_bits]`. `padding` more items follow it, with all their
  // bits set.
  template <class T>
  __device__ const T* copy(const T* from, size_t count, int stride_bits = 0, unsigned padding = 0) {
    const auto bytes = static_cast<unsigned>(count * sizeof(T));
    const bool packable =
        stride_bits == 0 && reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4) == 0;
    const unsigned packs = packable ? bytes / sizeof(uint4) : 0;
    const unsigned packed = packs * sizeof(uint4) / sizeof(T);
    T* to = reinterpret_cast<T*>(next_);
    deal(
        packs, [&](unsigned i) { return reinterpret_cast<const uint4*>(from)[i]; },
        [&](unsigned i, uint4 pack) { reinterpret_cast<uint4*>(to)[i] = pack; });
    deal(
        count - packed, [&](unsigned i) { return from[(packed + i) << stride_bits]; },
        [&](unsigned i, T item) { to[packed + i] = item; });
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
    const char* to =
        copy(static_cast<const char*>(from),
             where.model_bytes(model.by_knots ? model_kind::knots : model_kind::cells));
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

  // Takes all the room that it can use.
  template <class Table>
  __device__ sampled_table<Table> sample(const Table& table) const {
    auto* nodes = reinterpret_cast<typename Table::word*>(next_);
    const auto sampled = sampled_table<Table>::of(table, nodes, bytes_);
    deal(
        sampled.samples, [&](unsigned i) { return sampled.sample_at(i); },
        [&](unsigned i, auto key) { nodes[sampled.tree.node_of(i)] = key; });
    return sampled;
  }

  char* next_;
  size_t bytes_;
  unsigned threads_;
  unsigned thread_;
};

// A table that is staged if there was room, and otherwise as it was.
template <class Word>
struct maybe_staged_table : indexed_table<Word> {
  enum class held : std::uint8_t { not_at_all, as_windows, as_tree };

  held how = held::not_at_all;
  near_table<Word> windows{};
  sampled_table<bare_table<Word>> tree{};

  __device__ void hold(const near_table<Word>& staged) {
    how = held::as_windows;
    windows = staged;
  }

  __device__ void hold(const sampled_table<bare_table<Word>>& staged) {
    how = held::as_tree;
    tree = staged;
  }

  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const maybe_staged_table& table = table_of(0);
    switch (table.how) {
      case held::as_windows:
        return table.windows.find(always{table.windows}, bounds, wanted, found);
      case held::as_tree: return table.tree.find(always{table.tree}, bounds, wanted, found);
      default: return indexed_table<Word>::find(table_of, bounds, wanted, found);
    }
  }
};

}  // namespace detail

/// The shared memory that `stage` can use for a table of `keys` keys. It is 0 from 65,536 keys on,
/// where staging does not serve.
template <class Key>
__host__ __device__ std::size_t staged_bytes(std::size_t keys) {
  return keys < detail::shortest_sector_table ? detail::staged_size<detail::word_t<Key>>(keys) : 0;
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
  detail::maybe_staged_table<word> table{view.table};
  __syncthreads();  // the block may still be searching the table that it staged here before
  if (fits) {
    detail::stager(shared, bytes).stage<detail::staging::keys>(view.table, [&](const auto& staged) {
      table.hold(staged);
    });
  }
  __syncthreads();
  return table_view<Key, decltype(table)>{table};
}

}  // namespace lanewise
