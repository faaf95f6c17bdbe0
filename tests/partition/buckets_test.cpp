// `partition_by`, against std::stable_sort of the positions by their bucket.
#include <algorithm>
#include <array>
#include <numeric>

#include "harness/huge.hpp"
#include "harness/random.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "lanewise/partition.hpp"
#include "lanewise/validate.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

struct grouping {
  grouping(const std::vector<int>& buckets, std::size_t k) : order(buckets.size()), offsets(k + 1) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t i) { return buckets[i]; });
    for (const int bucket : buckets) ++offsets[bucket + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  }

  std::vector<std::int64_t> order;
  std::vector<std::int64_t> offsets;
};

template <class Item>
AssertionResult groups(const std::vector<int>& buckets, std::size_t k) {
  const auto item_at = [](std::uint64_t i) {
    Item item{};
    std::memcpy(reinterpret_cast<char*>(&item + 1) - std::min(sizeof(Item), sizeof(i)), &i,
                std::min(sizeof(Item), sizeof(i)));
    return item;
  };
  const grouping want(buckets, k);
  std::vector<Item> items(buckets.size());
  std::vector<Item> grouped(buckets.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = item_at(i);
    grouped[i] = item_at(want.order[i]);
  }
  const auto in = input(items);
  const auto bucket_array = input(buckets);
  const auto out = output<Item>(items.size());
  const auto offsets = output<std::int64_t>(k + 1);
  run([&](auto on) { lw::partition_by(on, in, bucket_array, k, out, offsets); });
  if (auto result = same(offsets.read(), want.offsets); !result)
    return result << " in the offsets of " << k;
  return same(out.read(), grouped) << ", in " << k << " buckets";
}

std::vector<int> random_buckets(std::size_t count, std::size_t k) {
  return random_between<int>(count, 0, std::int64_t(k) - 1, count + k);
}

LANEWISE_SUITE(PartitionBy);

TEST_P(PartitionBy, EveryLengthAndEveryFewBuckets) {
  for (std::size_t size = 0; size <= longest_swept; ++size) {
    const std::size_t k = 1 + size * 7 % 300;
    ASSERT_TRUE(groups<int>(random_buckets(size, k), k));
  }
}

TEST_P(PartitionBy, BothSidesOfEachNumberOfPasses) {
  for (const std::size_t k :
       {1, 2, 6, 7, 16, 17, 20, 21, 256, 257, 4096, 4097, 65'536, 65'537, 300'000}) {
    EXPECT_TRUE(groups<int>(random_buckets(20'011, k), k));
  }
}

TEST_P(PartitionBy, TileBoundariesForEveryItemSize) {
  for (const std::size_t size : around_powers_of_two(10, 13)) {
    const std::size_t k = size % 2 == 0 ? 700 : 12;
    const auto buckets = random_buckets(size, k);
    ASSERT_TRUE(groups<std::uint8_t>(buckets, k));
    ASSERT_TRUE(groups<int>(buckets, k));
    ASSERT_TRUE((groups<std::array<int, 3>>(buckets, k)));
    ASSERT_TRUE((groups<std::array<int, 4>>(buckets, k)));
    ASSERT_TRUE((groups<std::array<char, 64>>(buckets, k)));
  }
}

TEST_P(PartitionBy, SkewedAndSortedBuckets) {
  for (const int k : {200, 5000}) {
    auto rising = random_buckets(70'001, k);
    std::ranges::sort(rising);
    for (const auto& buckets : {rising, std::vector(70'001, 0), std::vector(70'001, k - 1)}) {
      EXPECT_TRUE(groups<int>(buckets, k));
    }
  }
}

TEST_P(PartitionBy, NoItems) {
  for (const std::size_t k : {0, 3, 5000}) EXPECT_TRUE(groups<int>({}, k));
}

struct last_digit {
  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::int64_t i) const {
    return std::uint8_t(i * i % 10);
  }
};

TEST_P(PartitionBy, IotaGivesTheOrderAndOffsetsGoToASink) {
  constexpr std::size_t size = 9001;
  std::vector<int> buckets(size);
  for (std::size_t i = 0; i < size; ++i) buckets[i] = last_digit{}(std::int64_t(i));
  for (const std::size_t k : {10, 5000}) {
    const auto order = output<std::int16_t>(size);
    const recorder<std::int64_t> offsets(k + 1);
    run([&](auto on) {
      lw::partition_by(on, lw::iota(size), lw::map(last_digit{}, lw::iota(size)), k, order,
                       offsets.sink());
    });
    const grouping want(buckets, k);
    EXPECT_TRUE(same(order.read(), {want.order.begin(), want.order.end()}));
    EXPECT_TRUE(same(offsets.read(), want.offsets));
  }
}

TEST_P(PartitionBy, ABucketOutOfRange) {
  for (const std::size_t k : {5, 5000}) {
    auto buckets = random_buckets(70'001, k);
    buckets[40'000] = -1;
    buckets[69'000] = int(k);
    const auto in = input(buckets);
    const auto out = output<int>(buckets.size());
    const auto offsets = output<std::int64_t>(k + 1);
    const auto call = [&](auto on) { lw::partition_by(on, in, in, k, out, offsets); };
    const std::string why = "[40000] is -1, expected at least 0 and less than " + std::to_string(k);
    EXPECT_EQ(refusal([&](auto on) { lw::validate(on, in, k); }),
              "lanewise::validate: indices" + why);
    if (on_gpu) {
      run(call);
      EXPECT_EQ(std::ranges::count(
                    out.read(offsets.read()[k - 1], buckets.size() - offsets.read()[k - 1]), -1),
                1);
    } else {
      EXPECT_EQ(refusal(call), "lanewise::partition_by: buckets" + why);
      EXPECT_TRUE(out.untouched() && offsets.untouched());
    }
  }
}

// Names the first bucket until every item has been counted, and then the last.
struct moves_house {
  unsigned* calls;
  unsigned patience;
  int last;

  LANEWISE_HOST_DEVICE int operator()(int /*item*/) const {
    return increment(calls) < patience ? 0 : last;
  }
};

TEST_P(PartitionBy, ImpureBucketsStayInsideTheOutput) {
  constexpr unsigned size = 20'011;
  const auto in = input(std::vector<int>(size));
  for (const int k : {5, 5000}) {
    for (const unsigned patience : {size, 2 * size}) {
      const auto calls = in_out<unsigned>({0});
      const auto out = output<int>(size);
      const auto offsets = output<std::int64_t>(k + 1);
      run([&](auto on) {
        lw::partition_by(on, in, lw::map(moves_house{calls.data(), patience, k - 1}, in), k, out,
                         offsets);
      });
      EXPECT_LE(std::ranges::max(offsets.read()), size);  // the buffers' guards check the rest
    }
  }
}

TEST_P(PartitionBy, BadArgumentsAreRefused) {
  const auto items = output<int>(4);
  const auto out = output<int>(4);
  const auto offsets = output<std::int64_t>(3);
  const auto refusal_of = [&](std::size_t k, const buffer<int>& to) {
    return refusal([&](auto on) { lw::partition_by(on, items, items, k, to, offsets); });
  };
  const std::string call = "lanewise::partition_by: ";
  EXPECT_EQ(refusal_of(3, out), call + "offsets has 3 items, expected 4");
  EXPECT_EQ(refusal_of(0, out), call + "k is 0, expected 1 to 2^32");
  EXPECT_EQ(refusal_of(std::size_t(-1), out), call + "k is -1, expected 1 to 2^32");
  EXPECT_EQ(refusal_of(2, items), call + "output overlaps items, expected separate memory");
  EXPECT_TRUE(items.untouched() && out.untouched() && offsets.untouched());
}

using LongPartitionBy = in_plain_setting;

TEST_F(LongPartitionBy, MillionsOfBuckets) {
  EXPECT_TRUE(groups<int>(random_buckets(400'009, 2'000'003), 2'000'003));
}

#ifdef __NVCC__  // a CPU would take minutes

struct low_byte {
  __host__ __device__ std::uint8_t operator()(std::int64_t i) const {
    return std::uint8_t(i + (i >> 29));
  }
};

struct is_last {
  __host__ __device__ int operator()(std::int64_t i) const {
    return i == beyond_32_bits - 2 ? 1 : 0;
  }
};

struct is_misplaced {
  const std::uint8_t* out;

  __device__ bool operator()(std::size_t i) const {
    const std::size_t from = i < beyond_32_bits - 2 ? i : 2 * beyond_32_bits - 3 - i;
    return out[i] != low_byte{}(std::int64_t(from));
  }
};

using HugePartitionBy = in_plain_setting;

TEST_F(HugePartitionBy, MoreThan32BitsOfItemsInOneBucket) {
  if (free_bytes() < 2 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const auto out = output<std::uint8_t>(beyond_32_bits);
  const auto offsets = output<std::size_t>(3);
  const auto all = lw::iota(beyond_32_bits);
  run([&](auto on) {
    lw::partition_by(on, lw::map(low_byte{}, all), lw::map(is_last{}, all), 2, out, offsets);
  });
  EXPECT_TRUE(same(offsets.read(), {0, beyond_32_bits - 1, beyond_32_bits}));
  EXPECT_EQ(count_positions(out.size(), is_misplaced{out.data()}), 0U);
}

#endif

}  // namespace
}  // namespace lanewise::test
