// Splitting into many groups on the CPU: a counting sort.
#pragma once

#include "lanewise/core/index_checks.hpp"
#include "lanewise/core/outputs.hpp"
#include "lanewise/cpu/deal.hpp"
#include "lanewise/cpu/scratch.hpp"

namespace lanewise::detail {

// Each bucket is a stream of writes. With more than the caches can follow, the items are dealt
// twice: by their bucket's leading bits, and then each part by the rest.
inline constexpr size_limit most_direct_buckets{size_t{1} << 12, 20};
inline constexpr size_limit most_parts{size_t{1} << 10, 8};

// Calls `put(place, i)` for each of `count` items. `bucket_of(i)` must be below `buckets`, but need
// not be the same twice. `inspect(begin, end)` sees each chunk before anything is put.
template <class Inspect, class BucketOf, class Put>
void deal_items(const cpu& on, size_t count, size_t buckets, size_t* starts, const Inspect& inspect,
                const BucketOf& bucket_of, const Put& put) {
  // The copies are for the compiler, which could not tell that the stores leave them alone.
  const auto tally = [&](size_t begin, size_t end, size_t* counts) {
    inspect(begin, end);
    const BucketOf bucket = bucket_of;
    for (size_t i = begin; i < end; ++i) ++counts[bucket(i)];
  };
  const auto move = [&](size_t begin, size_t end, size_t* next) {
    const BucketOf bucket = bucket_of;
    const Put put_at = put;
    for (size_t i = begin, last = count - 1; i < end; ++i) put_at(lesser(next[bucket(i)]++, last), i);
  };
  deal(on, count, buckets, starts, tally, move);
}

template <class Items, class Buckets, class Output, class Offsets>
void split_by_bucket(const cpu& on, const Items& items, const Buckets& buckets, size_t k,
                     const Output& out, const Offsets& offsets) {
  using item = moved_t<Items, Output>;
  const size_t count = items.size();
  const auto bucket_of = [buckets, last = k - 1](size_t i) {
    return lesser(static_cast<size_t>(buckets[i]), last);
  };
  const auto refuse_bad_buckets = [&](size_t begin, size_t end) {
    if (!any_in(begin, end, index_is_bad<Buckets>{buckets, k})) return;
    check_indices(cpu{.threads = 1}, "partition_by", "buckets", buckets, k);
  };
  const auto write_offsets = [&](size_t first, size_t groups, const size_t* starts, size_t origin) {
    for (size_t i = 0; i < groups; ++i) store(offsets, first + i, static_cast<std::int64_t>(origin + starts[i]));
  };

  if (k <= most_direct_buckets()) {
    const host_scratch<size_t> starts(k + 1);
    deal_items(on, count, k, starts.data(), refuse_bad_buckets, bucket_of,
               [items, out](size_t place, size_t i) { store(out, place, items[i]); });
    return write_offsets(0, k + 1, starts.data(), 0);
  }

  const int shift = greater(bit_width((k - 1) / most_parts()), bit_width(k - 1) / 2);
  const size_t parts = ((k - 1) >> shift) + 1;
  const host_scratch<size_t> part_starts(parts + 1);
  const host_scratch<item> dealt(count);
  const host_scratch<std::uint32_t> dealt_buckets(count);
  deal_items(
      on, count, parts, part_starts.data(), refuse_bad_buckets,
      [=](size_t i) { return bucket_of(i) >> shift; },
      [=, to = dealt.data(), to_bucket = dealt_buckets.data()](size_t place, size_t i) {
        detail::assign(to[place], static_cast<item>(items[i]));
        to_bucket[place] = static_cast<std::uint32_t>(bucket_of(i));
      });

  parallel_for(on, parts, 1, [&](size_t part, size_t /*end*/) {
    const size_t begin = part_starts.data()[part];
    const size_t first_bucket = part << shift;
    const size_t groups = lesser(k - first_bucket, size_t{1} << shift);
    const host_scratch<size_t> starts(groups + 1);
    deal_items(
        cpu{.threads = 1}, part_starts.data()[part + 1] - begin, groups, starts.data(), [](size_t, size_t) {},
        [=, from = dealt_buckets.data() + begin](size_t i) { return lesser(from[i] - first_bucket, groups - 1); },
        [=, from = dealt.data() + begin](size_t place, size_t i) {
          store(out, begin + place, static_cast<typename Items::value_type>(from[i]));
        });
    write_offsets(first_bucket, groups, starts.data(), begin);
  });
  store(offsets, k, static_cast<std::int64_t>(count));
}

}  // namespace lanewise::detail
