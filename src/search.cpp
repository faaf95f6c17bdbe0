// The descent of an index for a tile of queries. Each step runs over the whole tile and prefetches
// for the next, and the last compares a bucket's keys in one vector.
#include "lanewise/search/cpu.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Enough independent descents of the knots to hide each step's latency.
constexpr int model_batch = 8;

// How many of `Count` words, which rise from `First` on, are below `bound`.
template <size_t Count, size_t First, class Word>
HWY_INLINE std::uint32_t count_below(const Word* words, Word bound) {
  const hn::CappedTag<Word, Count> d;
  size_t below = 0;
  for (size_t i = 0; i < Count; i += hn::Lanes(d)) {
    below += hn::CountTrue(d, hn::Lt(hn::LoadU(d, words + i), hn::Set(d, bound)));
  }
  for (size_t i = 0; i < First; ++i) below -= words[i] < bound ? 1 : 0;
  return static_cast<std::uint32_t>(below);
}

// The rank of `bound`, which is in `bucket` and known to be at least `low`.
template <class Table, class Word>
HWY_INLINE size_t rank_in_crowd(const Table& table, std::uint32_t bucket, std::uint32_t low,
                                Word bound) {
  candidates<std::uint32_t> rank[1] = {table.rest_of(bucket, low)};
  table.finish({bound}, rank);
  return rank[0].low;
}

// The steps for one query in a compact table: `bucket` finds its window, and that its rank.
constexpr std::uint32_t compact_window = 8;

template <class Word>
HWY_INLINE const void* entry_of(const compact_table<Word>& table, std::uint32_t bucket) {
  return table.ranks + bucket;
}

template <class Word>
HWY_INLINE size_t rank_in(const compact_table<Word>& table, std::uint32_t bucket, Word bound) {
  const std::uint32_t start =
      lesser<std::uint32_t>(table.ranks[bucket], table.size() - compact_window);
  const std::uint32_t below = count_below<compact_window, 0>(table.words + start, bound);
  return HWY_LIKELY(below < compact_window) ? start + below
                                            : rank_in_crowd(table, bucket, start + below, bound);
}

template <class Word>
HWY_INLINE const void* entry_of(const sector_table<Word>& table, std::uint32_t bucket) {
  return table.sectors + bucket;
}

template <class Word>
HWY_INLINE size_t rank_in(const sector_table<Word>& table, std::uint32_t bucket, Word bound) {
  constexpr std::uint32_t keys = sector<Word>::key_count;
  const sector<Word>& read = table.sectors[bucket];
  const std::uint32_t below = count_below<keys + 1, 1>(reinterpret_cast<const Word*>(&read), bound);
  const auto rank = static_cast<std::uint32_t>(read.rank) + below;
  return HWY_LIKELY(below < keys) ? rank : rank_in_crowd(table, bucket, rank, bound);
}

template <class Table>
concept modelled = requires(const Table& table) { table.model; };

// Calls `use(j, batch)` on runs of `Count` bounds from j on. The last run is filled up with zeros.
template <int Count, class Word, class Use>
HWY_INLINE void in_batches(const Word* bounds, size_t count, const Use& use) {
  for (size_t first = 0; first < count; first += Count) {
    Word batch[Count];
    for (int j = 0; j < Count; ++j) batch[j] = first + j < count ? bounds[first + j] : 0;
    use(first, batch);
  }
}

template <class Table, class Word>
HWY_INLINE void rank_in_one(const Table& table, const Word* bounds, size_t count,
                            size_t* HWY_RESTRICT ranks) {
  if constexpr (modelled<Table>) {
    std::uint32_t buckets[search_tile];
    if (table.model.by_knots) {
      in_batches<model_batch>(bounds, count,
                              [&](size_t first, const Word(&batch)[model_batch]) HWY_ATTR {
                                std::uint32_t found[model_batch];
                                table.model.find_buckets(batch, found);
                                for (int j = 0; j < model_batch; ++j) buckets[first + j] = found[j];
                              });
    } else {
      for (size_t j = 0; j < count; ++j) buckets[j] = table.model.bucket_of(bounds[j]);
    }
    if (table.count >= shortest_sector_table) {
      for (size_t j = 0; j < count; ++j) __builtin_prefetch(entry_of(table, buckets[j]));
    }
    for (size_t j = 0; j < count; ++j) ranks[j] = rank_in(table, buckets[j], bounds[j]);
  } else {
    in_batches<model_batch>(bounds, count,
                            [&](size_t first, const Word(&batch)[model_batch]) HWY_ATTR {
                              bracket<Word> found[model_batch];
                              Table::find(always{table}, batch, {}, found);
                              for (int j = 0; j < model_batch; ++j)
                                ranks[first + j] = found[j].rank;
                            });
  }
}

// Searches the bare ones among `tables` in lockstep, and takes the others for empty.
template <class Word>
HWY_INLINE void rank_in_bare(const indexed_table<Word>* tables, const Word* bounds, size_t count,
                             size_t* HWY_RESTRICT ranks) {
  in_batches<model_batch>(
      bounds, count, [&](size_t first, const Word(&batch)[model_batch]) HWY_ATTR {
        table_list<bare_table<Word>, model_batch> list{};
        for (size_t j = 0; j < lesser<size_t>(model_batch, count - first); ++j) {
          if (form_of(tables[first + j].count) == table_form::bare)
            list.tables[j] = tables[first + j];
        }
        bracket<Word> found[model_batch];
        bare_table<Word>::find(list, batch, {}, found);
        for (int j = 0; j < model_batch; ++j) ranks[first + j] = found[j].rank;
      });
}

// Every query may be in another table, and every step a cache miss.
template <class Word>
HWY_INLINE void rank_in_many(const index_storage<Word>& index, const size_t* ids,
                             const Word* bounds, size_t count, size_t* HWY_RESTRICT ranks) {
  indexed_table<Word> tables[search_tile];
  std::uint32_t buckets[search_tile];
  bool any_bare = false;
  for (size_t j = 0; j < count; ++j) {
    tables[j] = index.unopened(ids[j]);
    any_bare |= form_of(tables[j].count) == table_form::bare;
    if (has_model(tables[j].count)) {
      __builtin_prefetch(tables[j].parts);
    } else {
      __builtin_prefetch(tables[j].words + tables[j].count / 2);
    }
  }
  for (size_t j = 0; j < count; ++j) {
    tables[j].open();
    tables[j].in_its_form([&](const auto& table) HWY_ATTR {
      if constexpr (modelled<decltype(table)>) {
        buckets[j] = table.model.bucket_of(bounds[j]);
        __builtin_prefetch(entry_of(table, buckets[j]));
      }
    });
  }
  for (size_t j = 0; j < count; ++j) {
    if (form_of(tables[j].count) != table_form::compact) continue;
    __builtin_prefetch(tables[j].words + tables[j].as_compact().ranks[buckets[j]]);
  }
  if (any_bare) rank_in_bare(tables, bounds, count, ranks);
  for (size_t j = 0; j < count; ++j) {
    if (form_of(tables[j].count) == table_form::bare) continue;
    tables[j].in_its_form([&](const auto& table) HWY_ATTR {
      if constexpr (modelled<decltype(table)>) {
        ranks[j] = rank_in(table, buckets[j], bounds[j]);
      } else {
        candidates<size_t> rank[1] = {{0, table.count}};
        tables[j].as_vast().finish({bounds[j]}, rank);
        ranks[j] = rank[0].low;
      }
    });
  }
}

template <class Word>
HWY_FLATTEN void rank_words(const index_storage<Word>& index, const size_t* ids, const Word* bounds,
                            size_t count, size_t* ranks) {
  size_t others = 0;
  for (size_t j = 0; ids != nullptr && j < count; ++j) others |= ids[j] ^ ids[0];
  if (others != 0) return rank_in_many(index, ids, bounds, count, ranks);
  index[ids == nullptr ? 0 : ids[0]].in_its_form(
      [&](const auto& table) HWY_ATTR { rank_in_one(table, bounds, count, ranks); });
}

void rank_32(const index_storage<std::uint32_t>& index, const size_t* ids,
             const std::uint32_t* bounds, size_t count, size_t* ranks) {
  rank_words(index, ids, bounds, count, ranks);
}

void rank_64(const index_storage<std::uint64_t>& index, const size_t* ids,
             const std::uint64_t* bounds, size_t count, size_t* ranks) {
  rank_words(index, ids, bounds, count, ranks);
}

}  // namespace lanewise::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::detail {

HWY_EXPORT(rank_32);
HWY_EXPORT(rank_64);

void rank_tile(const index_storage<std::uint32_t>& index, const size_t* ids,
               const std::uint32_t* bounds, size_t count, size_t* ranks) {
  HWY_DYNAMIC_DISPATCH(rank_32)(index, ids, bounds, count, ranks);
}

void rank_tile(const index_storage<std::uint64_t>& index, const size_t* ids,
               const std::uint64_t* bounds, size_t count, size_t* ranks) {
  HWY_DYNAMIC_DISPATCH(rank_64)(index, ids, bounds, count, ranks);
}

}  // namespace lanewise::detail
#endif
