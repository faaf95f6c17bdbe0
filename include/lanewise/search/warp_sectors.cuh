// A table of sectors that whole warps search, and so can tell when their queries are in order.
#pragma once

#include "lanewise/gpu/collectives.cuh"
#include "lanewise/search/table_forms.hpp"

namespace lanewise::detail {

// Queries in order that are about as many as the keys would read nearly all the sectors, which take
// over twice the room of the keys. A warp then reads only the two at its ends, and searches the
// keys between them.
template <class Word>
struct warp_sector_table : sector_table<Word> {
  // Fewer buckets cost less to read than the search; more cost more than a sector a query.
  static constexpr std::uint32_t fewest_buckets = 48;
  static constexpr std::uint32_t most_buckets = 512;
  static constexpr std::uint32_t most_keys = 2048;

  // All lanes must make the call, unless `Count` is 1.
  template <int Count, class TableOf>
  LANEWISE_INLINE static void find(const TableOf& table_of, const Word (&bounds)[Count],
                                   sides wanted, bracket<Word> (&found)[Count]) {
    const warp_sector_table& table = table_of(0);
    std::uint32_t buckets[Count];
    table.model.find_buckets(bounds, buckets);
    if constexpr (Count > 1) {
      if (table.search_keys(bounds, buckets, wanted, found)) return;
    }
    table.search_sectors(bounds, buckets, wanted, found);
  }

 private:
  // Returns false, for the whole warp, if its buckets do not suit.
  template <int Count>
  __device__ __forceinline__ bool search_keys(const Word (&bounds)[Count],
                                              const std::uint32_t (&buckets)[Count], sides wanted,
                                              bracket<Word> (&found)[Count]) const {
    const std::uint32_t first = __shfl_sync(whole_warp, buckets[0], 0);
    const std::uint32_t span = __shfl_sync(whole_warp, buckets[Count - 1], warp_size - 1) - first;
    if (span < fewest_buckets || span > most_buckets) return false;
    bool between = true;
#pragma unroll
    for (int j = 0; j < Count; ++j) between &= buckets[j] - first <= span;
    if (__all_sync(whole_warp, between) == 0) return false;
    const auto all =
        this->rest_of(first + span, static_cast<std::uint32_t>(this->sectors[first].rank));
    if (all.more > most_keys) return false;

#ifdef __CUDA_ARCH__
    // One wait for memory, instead of one for each step.
    constexpr unsigned per_sector = sizeof(sector<Word>) / sizeof(Word);
#pragma unroll 1
    for (unsigned i = lane_index() * per_sector; i < all.more; i += warp_size * per_sector) {
      asm volatile(
          "prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(this->words + all.low + i)));
    }
#endif
    const bare_table<Word> keys{this->words + all.low, 0, all.more};
    bisect<std::uint32_t>(always{keys}, bounds, {}, found);
#pragma unroll
    for (int j = 0; j < Count; ++j) {
      found[j] = bracket_at(*this, all.low + static_cast<std::uint32_t>(found[j].rank), wanted);
    }
    return true;
  }
};

}  // namespace lanewise::detail
