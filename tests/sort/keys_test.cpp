// Plain arrays of every key type and every shape.
#include "harness/huge.hpp"
#include "harness/random.hpp"
#include "harness/sizes.hpp"
#include "lanewise/sort.hpp"
#include "sort/oracle.hpp"
#include "sort/patterns.hpp"
#ifdef __NVCC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace lanewise::test {
namespace {

using testing::AssertionResult;

template <class Key>
std::vector<Key> sorted(const std::vector<Key>& keys, shape size, bool descending = false) {
  const auto in = input(keys);
  const auto out = output<Key>(keys.size());
  run([&](auto on) {
    lw::sort(on, in, lw::rows(size.rows, size.length), out, {.descending = descending});
  });
  return out.read();
}

template <class Key>
AssertionResult sorts(const std::vector<Key>& keys, shape size, bool descending) {
  return is_sort_of(sorted(keys, size, descending), keys, size.length, descending);
}

template <class Key>
AssertionResult sorts_random(shape size, bool descending) {
  return sorts(random_keys<Key>(size.size(), size.size() + size.rows), size, descending);
}

template <class Key>
AssertionResult sorts_special(shape size, bool descending) {
  return sorts(keys_of<Key>(key_pattern::special, size.size(), size.length), size, descending);
}

struct key_type {
  const char* name;
  AssertionResult (*sorts_random)(shape, bool);
  AssertionResult (*sorts_special)(shape, bool);
};

template <class Key>
constexpr key_type type(const char* name) {
  return {name, sorts_random<Key>, sorts_special<Key>};
}

// Keys become words of their own width, so the long sweeps take one type of each.
constexpr key_type key_widths[] = {type<std::int8_t>("int8"), type<std::uint16_t>("uint16"),
                                   type<float>("float"), type<std::int64_t>("int64")};

constexpr key_type key_types[] = {
    type<std::int8_t>("int8"),   type<std::uint8_t>("uint8"),
    type<std::int16_t>("int16"), type<std::uint16_t>("uint16"),
    type<std::int32_t>("int32"), type<std::uint32_t>("uint32"),
    type<std::int64_t>("int64"), type<std::uint64_t>("uint64"),
    type<float>("float"),        type<double>("double"),
    type<float16>("float16"),    type<bfloat16>("bfloat16"),
#ifdef __NVCC__
    type<__half>("__half"),      type<__nv_bfloat16>("__nv_bfloat16"),
#endif
};

// A shape for each way of sorting: by one thread, a warp or a vector, a block, the whole machine.
constexpr shape size_classes[] = {{700, 1}, {701, 2}, {333, 3}, {131, 8}, {67, 13}, {37, 32},
                                  {19, 33}, {9, 200}, {5, 512}, {5, 513}, {1, 9001}};

LANEWISE_SUITE(SortKeys);

TEST_P(SortKeys, EveryTypeInBothDirections) {
  for (const key_type& key : key_types) {
    for (const shape size : size_classes) {
      for (const bool descending : {false, true}) {
        ASSERT_TRUE(key.sorts_random(size, descending)) << key.name;
        ASSERT_TRUE(key.sorts_special(size, descending)) << key.name;
      }
    }
  }
}

TEST_P(SortKeys, EveryRowLength) {
  for (const key_type& key : key_widths) {
    for (std::size_t length = 0; length <= longest_swept; ++length) {
      const shape size{1 + 1200 / (length + 1), length};
      ASSERT_TRUE(key.sorts_random(size, length % 3 == 1)) << key.name;
    }
  }
}

TEST_P(SortKeys, EveryNumberOfShortRows) {
  for (std::size_t rows = 0; rows <= longest_swept; ++rows) {
    ASSERT_TRUE(sorts_random<float>({rows, 3}, false));
    ASSERT_TRUE(sorts_random<std::int64_t>({rows, 4}, true));
  }
}

// A CPU sorts as many as 64 rows at once, one in each lane of a vector.
TEST_P(SortKeys, WholeVectorsOfRows) {
  for (const key_type& key : key_widths) {
    for (const std::size_t length : around_powers_of_two(1, 9)) {
      ASSERT_TRUE(key.sorts_random({65, length}, false)) << key.name;
    }
  }
}

TEST_P(SortKeys, OneLongRow) {
  std::size_t turn = 0;
  for (const std::size_t length : around_powers_of_two(10, 17)) {
    const key_type& key = key_widths[turn++ % std::size(key_widths)];
    ASSERT_TRUE(key.sorts_random({1, length}, length % 2 == 0)) << key.name;
  }
}

// Rows that a GPU sorts in one block, in runs that it merges, and by digits. The limit at 20,000 is
// that of tiny tiles.
TEST_P(SortKeys, FewAndManyLongRows) {
  constexpr shape shapes[] = {{15, 571}, {3, 4097}, {2, 20000}, {2, 20001}, {2, 32769}};
  for (const key_type& key : key_widths) {
    for (const shape size : shapes) ASSERT_TRUE(key.sorts_random(size, false)) << key.name;
  }
}

TEST_P(SortKeys, RandomShapes) {
  random_bits random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const key_type& key = key_types[random.below(std::size(key_types))];
    const std::size_t length = 1 + random.below(std::size_t{2} << random.below(12));
    const shape size{1 + random.below(50'000) / length, length};
    ASSERT_TRUE(key.sorts_random(size, random.below(2) == 0)) << key.name;
  }
}

// The inputs on which a quicksort picks bad pivots.
TEST_P(SortKeys, OrderedAndEqualKeys) {
  constexpr int length = 40'000;
  std::vector<int> rising, equal, pipe;
  for (int i = 0; i < length; ++i) {
    rising.push_back(i);
    equal.push_back(7);
    pipe.push_back(std::min(i, length - i));
  }
  for (const auto& keys : {rising, equal, pipe}) {
    for (const bool descending : {false, true}) EXPECT_TRUE(sorts(keys, {1, length}, descending));
  }
}

TEST_P(SortKeys, ZerosDenormalsAndInfinities) {
  const std::vector<float> keys{0.0F, NAN, 1e-45F, -0.0F, INFINITY, -INFINITY, -1e-45F, 1};
  EXPECT_TRUE(
      same(sorted(keys, {1, 8}), {-INFINITY, -1e-45F, -0.0F, 0.0F, 1e-45F, 1, INFINITY, NAN}));
  EXPECT_TRUE(same(sorted(keys, {1, 8}, true),
                   {INFINITY, 1, 1e-45F, 0.0F, -0.0F, -1e-45F, -INFINITY, NAN}));
}

// Spelled out, so that it also holds the two back ends to one order.
TEST_P(SortKeys, NaNsComeLastInOneOrderAtEverySize) {
  const std::vector<float> nans{from_bits<float>(0x7f800001), from_bits<float>(0x7fffffff),
                                from_bits<float>(0xffffffff), from_bits<float>(0xffc00000)};
  for (const shape size : size_classes) {
    if (size.length < nans.size()) continue;
    std::vector<float> row(nans.rbegin(), nans.rend());
    row.resize(size.length, INFINITY);
    const std::vector<float> out = sorted(row, {1, size.length});
    EXPECT_TRUE(same({out.end() - 4, out.end()}, nans)) << size;
  }
}

TEST_P(SortKeys, CountlessEmptyRowsCostNothing) {
  EXPECT_TRUE(sorted<int>({}, {2, 0}).empty());
  EXPECT_TRUE(sorted<int>({}, {std::size_t{1} << 60, 0}).empty());
}

#ifdef __CUDACC__  // a CPU would take minutes

// Rows that rise, or fall, from a base that tells them apart.
struct ramps {
  std::size_t length;
  bool falling;

  __host__ __device__ std::uint8_t operator()(std::size_t i) const {
    const std::size_t column = falling ? length - 1 - i % length : i % length;
    return static_cast<std::uint8_t>(i / length % 61 + column * 190 / length);
  }
};

struct differs_from_ramps {
  const std::uint8_t* keys;
  ramps expected;

  __device__ bool operator()(std::size_t i) const { return keys[i] != expected(i); }
};

using HugeSort = in_plain_setting;

TEST_F(HugeSort, MoreThan32BitsOfKeys) {
  if (free_bytes() < 4 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  for (const std::size_t length : {7UL, 5000UL, 100'000UL, 1UL << 21, beyond_32_bits}) {
    const shape size{(beyond_32_bits + length - 1) / length, length};
    const auto keys = output<std::uint8_t>(size.size());
    fill_by_position(keys, ramps{length, true});
    run([&](auto on) { lw::sort(on, keys, lw::rows(size.rows, length), keys); });
    const differs_from_ramps is_wrong{keys.data(), {length, false}};
    EXPECT_EQ(count_positions(keys.size(), is_wrong), 0U) << size;
  }
  lw::release_scratch();
}

#endif

}  // namespace
}  // namespace lanewise::test
