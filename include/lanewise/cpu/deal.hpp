// A stable split into buckets, on all threads.
#pragma once

#include <utility>
#include <vector>

#include "lanewise/cpu/threads.hpp"
#include "lanewise/cpu/tiles.hpp"

namespace lanewise::detail {

// A store into one of many streams, more than the CPU's own prefetcher follows.
template <class Output, class Item>
void store_in_stream(const Output& out, size_t place, const Item& item) {
  if constexpr (is_dense<Output>) prefetch_at(out.items + place, 64);
  store(out, place, item);
}

// Cuts `count` items into chunks. `tally(begin, end, counts)` adds a chunk's items to the counts of
// their buckets; then `move(begin, end, next)` sends each to the place `next[bucket]++`. Sets the
// `buckets + 1` `starts`. The places do not depend on the number of threads.
template <class Tally, class Move>
void deal(const cpu& on, size_t count, size_t buckets, size_t* starts, const Tally& tally,
          const Move& move) {
  constexpr size_limit least_chunk{size_t{1} << 15, 150};
  const size_t threads = workers_to_fill(on);
  // Each chunk has its own counts, which must not outweigh its items.
  const size_t chunk = greater(divide_up(count, threads == 1 ? 1 : 4 * threads),
                               greater(least_chunk(), 8 * buckets));
  const size_t pitch = buckets + 16;  // so that threads share no cache line
  std::vector<size_t> counts(divide_up(count, chunk) * pitch);
  const auto for_each_chunk = [&](const auto& body) {
    parallel_for(on, count, chunk, [&](size_t begin, size_t end) {
      body(begin, end, counts.data() + begin / chunk * pitch);
    });
  };

  for_each_chunk(tally);
  size_t place = 0;
  for (size_t bucket = 0; bucket < buckets; ++bucket) {
    starts[bucket] = place;
    for (size_t i = bucket; i < counts.size(); i += pitch) place += std::exchange(counts[i], place);
  }
  starts[buckets] = place;
  for_each_chunk(move);
}

}  // namespace lanewise::detail
