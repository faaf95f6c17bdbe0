// Plain arrays of every item size, length and share of selected items, in place and not.
#include <array>
#include <span>

#include "harness/huge.hpp"
#include "harness/random.hpp"
#include "harness/sizes.hpp"
#include "lanewise/partition.hpp"
#include "partition/oracle.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// Which items are selected: each run of `run` items is, with this chance.
struct pattern {
  unsigned percent = 50;
  std::size_t run = 1;
};

std::vector<unsigned char> random_items(std::size_t count, std::size_t item_bytes, pattern odd) {
  random_bits random(count);
  std::vector<unsigned char> bytes(count * item_bytes);
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random() & 0xfe);
  for (std::size_t first = 0; first < count; first += odd.run) {
    const int selected = random.below(100) < odd.percent ? 1 : 0;
    for (std::size_t i = first; i < std::min(first + odd.run, count); ++i) {
      bytes[i * item_bytes] |= selected;
    }
  }
  return bytes;
}

template <class Item>
AssertionResult partitions(std::size_t size, pattern odd) {
  std::vector<Item> items(size);
  std::ranges::copy(random_items(size, sizeof(Item), odd),
                    reinterpret_cast<unsigned char*>(items.data()));
  const auto in = input(items);
  const auto out = output<Item>(size);
  const auto both = in_out(items);
  const auto copied = output<Item>(size);
  const auto kept = in_out(items);
  const auto counts = output<std::int64_t>(4);
  const auto selected = static_cast<std::size_t>(std::ranges::count_if(items, is_odd{}));
  run([&](auto on) {
    lw::stable_partition(on, in, is_odd{}, out, counts.data());
    lw::stable_partition(on, both, is_odd{}, both, counts.data() + 1);
    lw::stable_partition_copy(on, in, is_odd{}, std::span(copied.data(), selected),
                              std::span(copied.data() + selected, size - selected),
                              counts.data() + 2);
    lw::select(on, kept, is_odd{}, kept, counts.data() + 3);
  });
  const auto count = counts.read();
  if (auto apart = is_partition_of(out.read(), count[0], items); !apart) return apart;
  if (auto result = is_partition_of(both.read(), count[1], items); !result)
    return result << " in place";
  if (auto result = is_partition_of(copied.read(), count[2], items); !result)
    return result << " in two outputs";
  return is_selection_of(kept.read(), count[3], items) << " in a selection";
}

struct item_type {
  const char* name;
  AssertionResult (*partitions)(std::size_t, pattern);
};

// Vectors move the sizes of numbers. The others move one by one, the last not through shared
// memory.
constexpr item_type numbers[] = {{"uint8", partitions<std::uint8_t>},
                                 {"int16", partitions<std::int16_t>},
                                 {"float", partitions<float>},
                                 {"int64", partitions<std::int64_t>}};
constexpr item_type structs[] = {{"3 bytes", partitions<std::array<char, 3>>},
                                 {"12 bytes", partitions<std::array<int, 3>>},
                                 {"64 bytes", partitions<std::array<double, 8>>},
                                 {"129 bytes", partitions<std::array<char, 129>>}};

LANEWISE_SUITE(PartitionItems);

TEST_P(PartitionItems, EveryLength) {
  for (const item_type& item : numbers) {
    for (std::size_t size = 0; size <= longest_swept; ++size) {
      ASSERT_TRUE(item.partitions(size, {})) << item.name;
    }
  }
}

TEST_P(PartitionItems, TileBoundaries) {
  for (const item_type& item : numbers) {
    for (const std::size_t size : around_powers_of_two(10, 18)) {
      ASSERT_TRUE(item.partitions(size, {})) << item.name;
    }
  }
}

TEST_P(PartitionItems, ItemsOfOddSizes) {
  auto sizes = around_powers_of_two(0, 14);
  sizes.insert(sizes.end(), {1279, 1280, 1281});  // the GPU's tile of 12-byte items
  for (const item_type& item : structs) {
    for (const std::size_t size : sizes) ASSERT_TRUE(item.partitions(size, {})) << item.name;
  }
}

TEST_P(PartitionItems, NoneFewMostAllAndLongRuns) {
  for (const pattern odd : {pattern{0}, {1}, {99}, {100}, {50, 33}, {50, 5000}}) {
    for (const item_type& item : {numbers[0], numbers[2], numbers[3], structs[0], structs[2]}) {
      for (const std::size_t size : {100, 70'001}) {
        ASSERT_TRUE(item.partitions(size, odd))
            << item.name << ", " << odd.percent << "% in runs of " << odd.run;
      }
    }
  }
}

TEST_P(PartitionItems, RandomCases) {
  random_bits random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const item_type& item = numbers[random.below(std::size(numbers))];
    const std::size_t size = random.below(std::size_t{1} << (10 + random.below(9)));
    const pattern odd{static_cast<unsigned>(random.below(101)), std::size_t{1} << random.below(8)};
    ASSERT_TRUE(item.partitions(size, odd)) << item.name << ", trial " << trial;
  }
}

using LongPartition = in_plain_setting;

// Past these a GPU thread adds up several chunks' counts, and a chunk holds several tiles.
TEST_F(LongPartition, ManyChunks) {
  EXPECT_TRUE(partitions<float>((1 << 20) + 1, {}));
  EXPECT_TRUE(partitions<std::uint8_t>(1 << 24, {50, 7}));
  EXPECT_TRUE(partitions<std::uint8_t>((1 << 24) + 1, {50, 7}));
}

// Bytes that are odd except at each multiple of 2^shift, and that do not repeat after 2^32.
struct mostly_odd {
  int shift;

  LANEWISE_HOST_DEVICE bool selected(std::size_t i) const { return i >> shift << shift != i; }

  LANEWISE_HOST_DEVICE std::uint8_t operator()(std::size_t i) const {
    return static_cast<std::uint8_t>(2 * (i + (i >> 29)) + (selected(i) ? 1 : 0));
  }
};

struct is_misplaced {
  const std::uint8_t* out;
  mostly_odd items;
  std::size_t count;

  LANEWISE_HOST_DEVICE bool operator()(std::size_t i) const {
    const std::size_t multiple = i >> items.shift;
    return out[items.selected(i) ? i - multiple - 1 : count + multiple] != items(i);
  }
};

template <class Items>
void expect_huge_partition(const Items& in, mostly_odd items, const buffer<std::uint8_t>& out) {
  const auto count = output<std::size_t>(1);
  run([&](auto on) { lw::stable_partition(on, in, is_odd{}, out, count); });
  const std::size_t selected = out.size() - 1 - ((out.size() - 1) >> items.shift);
  EXPECT_TRUE(same(count.read(), {selected}));
  EXPECT_EQ(count_positions(out.size(), is_misplaced{out.data(), items, selected}), 0U);
}

using HugePartition = in_plain_setting;

TEST_F(HugePartition, MoreThan32BitsOfSelectedItems) {
  if (free_bytes() < 3 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const mostly_odd items{31};
  const auto out = output<std::uint8_t>(beyond_32_bits);
  expect_huge_partition(lw::map(items, lw::iota(beyond_32_bits)), items, out);
}

#ifdef __CUDACC__  // a CPU has time for only one of these
struct is_even {
  __host__ __device__ bool operator()(std::uint8_t item) const { return item % 2 == 0; }
};

TEST_F(HugePartition, MoreThan32BitsToEitherOfTwoOutputs) {
  if (free_bytes() < 3 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const mostly_odd items{31};
  const auto in = lw::map(items, lw::iota(beyond_32_bits));
  const auto out = output<std::uint8_t>(beyond_32_bits);
  const auto count = output<std::size_t>(1);
  const std::span odd(out.data(), beyond_32_bits - 3);
  const std::span even(out.data() + odd.size(), 3);
  const is_misplaced is_wrong{out.data(), items, odd.size()};
  run([&](auto on) { lw::stable_partition_copy(on, in, is_odd{}, odd, even, count); });
  EXPECT_TRUE(same(count.read(), {odd.size()}));
  EXPECT_EQ(count_positions(out.size(), is_wrong), 0U);

  fill_bytes(out.data(), 0, out.size());
  run([&](auto on) { lw::stable_partition_copy(on, in, is_even{}, even, odd, count); });
  EXPECT_TRUE(same(count.read(), {even.size()}));
  EXPECT_EQ(count_positions(out.size(), is_wrong), 0U);
}

TEST_F(HugePartition, HalfSelectedInPlace) {
  if (free_bytes() < 3 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const mostly_odd items{1};
  const auto array = output<std::uint8_t>(beyond_32_bits);
  fill_by_position(array, items);
  expect_huge_partition(array, items, array);
  lw::release_scratch();
}
#endif

}  // namespace
}  // namespace lanewise::test
