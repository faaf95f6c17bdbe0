// Splitting into many groups on the CPU: a counting sort.
#pragma once

#include "lanewise/core/index_checks.hpp"
#include "lanewise/core/outputs.hpp"
#include "lanewise/cpu/deal.hpp"
#include "lanewise/cpu/scratch.hpp"
#include "lanewise/partition/group_tile.hpp"

namespace lanewise::detail {

// Each bucket is a counter and a stream of writes. With more than the caches can follow, the items
// are dealt twice: by their bucket's leading bits, and then each part by the rest.
inline constexpr size_limit most_direct_buckets{size_t{1} << 16, 20};
inline constexpr size_limit most_parts{size_t{1} << 10, 8};

// Which of `groups` groups a bucket is dealt into. Even one out of range gets a group.
struct bucket_digit {
  size_t groups;
  int shift = 0;
  std::uint32_t first = 0;

  std::uint32_t operator()(auto bucket) const {
    return lesser((static_cast<std::uint32_t>(bucket) - first) >> shift, groups - 1);
  }
};

// Calls `put(place, i)` for each position of `buckets`, and before any of that `inspect(begin,
// end)` on each tile of them.
template <class Buckets, class Inspect, class Put>
void deal_by_digit(const cpu& on, const Buckets& buckets, bucket_digit digit, size_t* starts,
                   const Inspect& inspect, const Put& put) {
  const auto for_each_tile = [&](size_t begin, size_t end, const auto& body) {
    for (size_t first = begin; first < end; first += group_tile::capacity()) {
      const size_t count = lesser(group_tile::capacity(), end - first);
      const group_tile tile(buckets, first, count, digit);
      prefetch_run(buckets, first + count, count);
      body(tile, first, count);
    }
  };
  const auto tally = [&](size_t begin, size_t end, size_t* counts) {
    for_each_tile(begin, end, [&](const group_tile& tile, size_t first, size_t count) {
      inspect(first, first + count);
      tile.add_to(counts);
    });
  };
  const auto move = [&](size_t begin, size_t end, size_t* next) {
    for_each_tile(begin, end, [&](const group_tile& tile, size_t first, size_t /*count*/) {
      tile.deal_out(next, [put, first, places = buckets.size()](size_t place, size_t i) {
        // A bucket that has changed since it was counted must not push a write past the end.
        if (place < places) put(place, first + i);
      });
    });
  };
  deal(on, buckets.size(), digit.groups, starts, tally, move);
}

template <class Items, class Buckets, class Output, class Offsets>
void split_by_bucket(const cpu& on, const Items& items, const Buckets& buckets, size_t k,
                     const Output& out, const Offsets& offsets) {
  const auto refuse_bad_buckets = [&](size_t begin, size_t end) {
    if (!any_in(begin, end, index_is_bad<Buckets>{buckets, k})) return;
    check_indices(cpu{.threads = 1}, "partition_by", "buckets", buckets, k);
  };
  const auto write_offsets = [&](size_t first, size_t groups, const size_t* starts, size_t origin) {
    store_run(offsets, first, groups,
              [=](size_t i) { return static_cast<std::int64_t>(origin + starts[i]); });
  };

  if (k <= most_direct_buckets()) {
    const host_scratch<size_t> starts(k + 1);
    deal_by_digit(on, buckets, {k}, starts.data(), refuse_bad_buckets,
                  [items, out](size_t place, size_t i) { store_in_stream(out, place, items[i]); });
    return write_offsets(0, k + 1, starts.data(), 0);
  }

  using item = moved_t<Items, Output>;
  const size_t count = items.size();
  const int shift = greater(bit_width((k - 1) / most_parts()), bit_width(k - 1) / 2);
  const size_t parts = ((k - 1) >> shift) + 1;
  const host_scratch<size_t> part_starts(parts + 1);
  const host_scratch<item> item_memory(count);
  const host_scratch<std::uint32_t> bucket_memory(count);
  const dense_array<item> dealt{item_memory.data(), count};
  const dense_array<std::uint32_t> dealt_buckets{bucket_memory.data(), count};
  deal_by_digit(on, buckets, {parts, shift}, part_starts.data(), refuse_bad_buckets,
                [=](size_t place, size_t i) {
                  store_in_stream(dealt, place, items[i]);
                  store_in_stream(dealt_buckets, place, buckets[i]);
                });

  parallel_for(on, parts, 1, [&](size_t part, size_t /*end*/) {
    const size_t begin = part_starts.data()[part];
    const dense_array<std::uint32_t> own{dealt_buckets.items + begin,
                                         part_starts.data()[part + 1] - begin};
    const size_t first_bucket = part << shift;
    const bucket_digit digit{lesser(k - first_bucket, size_t{1} << shift), 0,
                             static_cast<std::uint32_t>(first_bucket)};
    const host_scratch<size_t> starts(digit.groups + 1);
    deal_by_digit(
        cpu{.threads = 1}, own, digit, starts.data(), [](size_t, size_t) {},
        [=](size_t place, size_t i) {
          store(out, begin + place, static_cast<typename Items::value_type>(dealt[begin + i]));
        });
    write_offsets(first_bucket, digit.groups, starts.data(), begin);
  });
  store(offsets, k, static_cast<std::int64_t>(count));
}

}  // namespace lanewise::detail
