// Splitting into many groups on the GPU: a radix sort by just the bits of the buckets. Up to 256
// buckets that is one pass, which also has the offsets.
#pragma once

#include "lanewise/sort/job.hpp"
#include "lanewise/sort/radix_sort.cuh"

namespace lanewise::detail {

template <class Buckets>
struct clamped_buckets {
  using value_type = std::uint32_t;

  Buckets buckets;
  std::uint32_t last;

  __device__ value_type operator[](size_t i) const {
    return static_cast<value_type>(lesser(static_cast<size_t>(buckets[i]), last));
  }
};

// Kept only where the offsets have to be searched for.
struct sorted_buckets {
  using value_type = std::uint32_t;

  std::uint32_t* kept;

  __device__ void store(size_t i, std::uint32_t bucket) const {
    if (kept != nullptr) kept[i] = bucket;
  }
};

template <class Offsets>
struct offset_writer {
  Offsets offsets;
  size_t k;
  size_t items;
  const std::uint32_t* sorted;

  // From the one pass.
  __device__ void operator()(unsigned digit, size_t start) const {
    if (sorted != nullptr) return;
    if (digit < k) store(offsets, digit, static_cast<std::int64_t>(start));
    if (digit == 0) store(offsets, k, static_cast<std::int64_t>(items));
  }

  // After several.
  __device__ void operator()(size_t bucket) const {
    const size_t start =
        partition_point(size_t{0}, items, [&](size_t i) { return sorted[i] < bucket; });
    store(offsets, bucket, static_cast<std::int64_t>(start));
  }
};

template <class Items, class Buckets, class Output, class Offsets>
void split_by_bucket(const gpu& on, const Items& items, const Buckets& buckets, size_t k,
                     const Output& out, const Offsets& offsets) {
  using job = sort_job<clamped_buckets<Buckets>, sorted_buckets, value_payload<Items, Output>>;
  const size_t count = items.size();
  const bool searches =
      (k > radix_digits || count == 0) && !std::is_same_v<Offsets, discard_output>;
  const device_scratch<std::uint32_t> sorted(on, searches ? count : 0);
  const offset_writer<Offsets> write_offsets{offsets, k, count, sorted.data()};
  if (count != 0) {
    const job by_bucket{{buckets, static_cast<std::uint32_t>(k - 1)},
                        sort_order<std::uint32_t>(false),
                        {sorted.data()},
                        {items, out, false}};
    const row_layout whole{1, count, {}};
    const int bits = bit_width(k - 1);
    // Ranking an item takes a ballot for each bit that a digit may have.
    if (constexpr int few_bits = 4; bits <= few_bits) {
      radix_sort<few_bits>(on, by_bucket, count, whole, bits, 1, write_offsets);
    } else {
      radix_sort(on, by_bucket, count, whole, bits, 1, write_offsets);
    }
  }
  if (searches) for_each(on, k + 1, write_offsets);
}

}  // namespace lanewise::detail
