// `argsort` of rows, against std::stable_sort.
#include "harness/huge.hpp"
#include "harness/sizes.hpp"
#include "lanewise/sort.hpp"
#include "sort/oracle.hpp"
#include "sort/patterns.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

template <class Key>
AssertionResult argsorts(shape size, key_pattern pattern, bool descending) {
  const auto keys = keys_of<Key>(pattern, size.size(), size.size() + size.rows);
  const auto in = input(keys);
  const auto sorted = output<Key>(keys.size());
  const auto positions = output<int>(keys.size());
  run([&](auto on) {
    lw::argsort(on, in, lw::rows(size.rows, size.length), sorted, positions,
                {.descending = descending});
  });
  return is_argsort_of(sorted.read(), positions.read(), keys, size.offsets(), descending)
         << ", " << pattern;
}

struct key_type {
  const char* name;
  AssertionResult (*argsorts)(shape, key_pattern, bool);
};

// One of each width. ragged_test.cpp takes other types through the same steps.
constexpr key_type key_types[] = {{"int8", argsorts<std::int8_t>},
                                  {"float16", argsorts<float16>},
                                  {"float", argsorts<float>},
                                  {"int64", argsorts<std::int64_t>}};

std::vector<int> positions_of(const std::vector<float>& keys, shape size,
                              argsort_options options = {}) {
  const auto in = input(keys);
  const auto sorted = output<float>(keys.size());
  const auto positions = output<int>(keys.size());
  run([&](auto on) {
    lw::argsort(on, in, lw::rows(size.rows, size.length), sorted, positions, options);
  });
  return positions.read();
}

// One for each number of slots that a GPU thread holds, for a block, and for many blocks.
constexpr shape size_classes[] = {{300, 3}, {70, 16},  {50, 23},  {21, 100},
                                  {3, 700}, {2, 2047}, {1, 16385}};

LANEWISE_SUITE(Argsort);

TEST_P(Argsort, EveryPatternInEverySizeClass) {
  bool descending = false;
  for (const key_type& key : key_types) {
    for (const shape size : size_classes) {
      for (const key_pattern pattern : key_patterns) {
        ASSERT_TRUE(key.argsorts(size, pattern, descending = !descending)) << key.name;
      }
      descending = !descending;
    }
  }
}

TEST_P(Argsort, EveryRowLength) {
  for (std::size_t length = 0; length <= longest_swept; ++length) {
    const shape size{1 + 700 / (length + 1), length};
    for (const key_type& key : key_types) {
      ASSERT_TRUE(key.argsorts(size, key_pattern::random, length % 3 == 1)) << key.name;
    }
  }
}

TEST_P(Argsort, BothSidesOfEachTier) {
  auto lengths = around_powers_of_two(10, 14);
  lengths.insert(lengths.end(), {768, 769, 1536, 1537, 20'000, 20'001, 32'768, 32'769});
  for (const std::size_t length : lengths) {
    for (const key_type& key : {key_types[2], key_types[3]}) {
      const auto pattern = length % 2 == 0 ? key_pattern::two_clusters : key_pattern::short_runs;
      ASSERT_TRUE(key.argsorts({length < 4000 ? 3U : 1U, length}, pattern, false)) << key.name;
    }
  }
}

TEST_P(Argsort, RandomShapes) {
  random_bits random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const key_type& key = key_types[random.below(std::size(key_types))];
    const std::size_t length = 1 + random.below(std::size_t{2} << random.below(15));
    const shape size{1 + random.below(30'000) / length, length};
    const key_pattern pattern = key_patterns.at(random.below(key_patterns.size()));
    ASSERT_TRUE(key.argsorts(size, pattern, random.below(2) == 0)) << key.name;
  }
}

TEST_P(Argsort, ZerosTieAndSoDoNaNs) {
  const std::vector<float> keys{0.0F, NAN, -0.0F, -NAN, INFINITY, -INFINITY, 0.0F, 1};
  EXPECT_TRUE(same(positions_of(keys, {1, 8}), {5, 0, 2, 6, 7, 4, 1, 3}));
  EXPECT_TRUE(same(positions_of(keys, {1, 8}, {.descending = true}), {4, 7, 0, 2, 6, 5, 1, 3}));
}

TEST_P(Argsort, DenormalsAreNotZero) {
  EXPECT_TRUE(same(positions_of({1e-45F, 0, -1e-45F}, {1, 3}), {2, 1, 0}));
}

TEST_P(Argsort, ANegativeNaNComesLastAtEverySize) {
  for (const shape size : size_classes) {
    std::vector<float> row(size.length, -INFINITY);
    row[0] = -NAN;
    for (const bool descending : {false, true}) {
      EXPECT_EQ(positions_of(row, {1, size.length}, {descending}).back(), 0) << size;
    }
  }
}

TEST_P(Argsort, GlobalPositions) {
  for (const shape size : {shape{300, 3}, {21, 100}, {3, 700}, {2, 17'000}}) {
    const auto keys = random_keys<float>(size.size(), 3);
    const auto order = stable_order(any_keys(keys), size.offsets(), false);
    EXPECT_TRUE(
        same(positions_of(keys, size, {.global_positions = true}), {order.begin(), order.end()}))
        << size;
  }
}

TEST_P(Argsort, WithoutRowsTheWholeArrayIsOne) {
  const auto keys = input<float>({2, 3, 2, 1});
  const auto sorted = output<float>(4);
  const auto positions = output<int>(4);
  run([&](auto on) { lw::argsort(on, keys, sorted, positions, {.descending = true}); });
  EXPECT_TRUE(same(positions.read(), {1, 0, 2, 3}));
}

TEST_P(Argsort, BadOutputsAreRefused) {
  const auto keys = output<float>(4);
  const auto sorted = output<float>(4);
  const auto positions = output<int>(3);
  EXPECT_EQ(refusal([&](auto on) { lw::argsort(on, keys, sorted, positions); }),
            "lanewise::argsort: positions has 3 items, expected 4");
  EXPECT_EQ(refusal([&](auto on) { lw::argsort(on, keys, keys, positions); }),
            "lanewise::argsort: sorted_keys overlaps keys, expected separate memory");
  EXPECT_TRUE(keys.untouched() && sorted.untouched() && positions.untouched());
}

using LongArgsort = in_plain_setting;

// Past these the CPU's threads share a row, and a GPU sums its chunks' counts beforehand.
TEST_F(LongArgsort, RowsThatAllThreadsShare) {
  for (const key_type& key : key_types) {
    EXPECT_TRUE(key.argsorts({1, 300'007}, key_pattern::random, false)) << key.name;
  }
  EXPECT_TRUE(argsorts<std::int64_t>({1, 1 << 17}, key_pattern::two_clusters, true));
}

}  // namespace
}  // namespace lanewise::test
