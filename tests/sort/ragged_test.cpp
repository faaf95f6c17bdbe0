// Segments of any lengths, good offsets and bad.
#include <cmath>

#include "harness/huge.hpp"
#include "harness/sizes.hpp"
#include "lanewise/sort.hpp"
#include "lanewise/validate.hpp"
#include "sort/oracle.hpp"
#include "sort/patterns.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// Segments, with items before the first and after the last that belong to none.
struct ragged_shape {
  explicit ragged_shape(const std::vector<std::size_t>& lengths, std::size_t margin = 0)
      : offsets{std::int64_t(margin)} {
    for (const std::size_t length : lengths)
      offsets.push_back(offsets.back() + std::int64_t(length));
    items = std::size_t(offsets.back()) + margin;
  }

  offset_list offsets;
  std::size_t items;
};

template <class Key>
AssertionResult sorts(const ragged_shape& size, key_pattern pattern, bool descending) {
  const auto keys = keys_of<Key>(pattern, size.items, size.items);
  const auto array = in_out(keys);
  const auto offsets = input(size.offsets);
  run([&](auto on) {
    lw::sort(on, array, lw::ragged(offsets), array, {.descending = descending});
  });
  return is_sort_of(array.read(), keys, size.offsets, descending) << ", " << pattern;
}

template <class Key>
AssertionResult argsorts(const ragged_shape& size, key_pattern pattern, bool descending) {
  const auto keys = keys_of<Key>(pattern, size.items, size.items);
  const auto in = input(keys);
  const auto offsets = input(std::vector<int>(size.offsets.begin(), size.offsets.end()));
  const auto sorted = output<Key>(size.items);
  const auto positions = output<int>(size.items);
  run([&](auto on) {
    lw::argsort(on, in, lw::ragged(offsets), sorted, positions, {.descending = descending});
  });
  const auto got = positions.read();
  const auto poison = from_bits<int>(0xa5a5a5a5);
  if (std::size_t(std::ranges::count(got, poison)) !=
      size.items - (size.offsets.back() - size.offsets[0])) {
    return testing::AssertionFailure() << "the positions written are not those of the segments";
  }
  return is_argsort_of(sorted.read(), got, keys, size.offsets, descending) << ", " << pattern;
}

struct call {
  const char* name;
  AssertionResult (*passes)(const ragged_shape&, key_pattern, bool);
};

constexpr call calls[] = {{"sort uint8", sorts<std::uint8_t>},
                          {"sort bfloat16", sorts<bfloat16>},
                          {"sort float", sorts<float>},
                          {"sort uint64", sorts<std::uint64_t>},
                          {"argsort int16", argsorts<std::int16_t>},
                          {"argsort uint32", argsorts<std::uint32_t>},
                          {"argsort double", argsorts<double>}};

// The chance of a length of x or more is 1 / x.
std::vector<std::size_t> power_law(std::size_t count, std::size_t longest, std::uint64_t seed) {
  random_bits random(seed);
  std::vector<std::size_t> lengths(count);
  for (std::size_t& length : lengths) length = longest / (1 + random.below(longest));
  return lengths;
}

LANEWISE_SUITE(RaggedSort);

TEST_P(RaggedSort, EveryLengthInOneCall) {
  std::vector<std::size_t> lengths;
  for (std::size_t i = 0; i <= longest_swept; ++i) lengths.push_back(i * 101 % (longest_swept + 1));
  for (const call& sort : calls) {
    EXPECT_TRUE(sort.passes(ragged_shape(lengths, 3), key_pattern::random, false)) << sort.name;
  }
}

TEST_P(RaggedSort, EveryPatternInMixedTiers) {
  auto lengths = power_law(300, 600, 1);
  lengths.insert(lengths.begin() + 100, {1500, 0, 700, 2500});
  bool descending = false;
  for (const call& sort : calls) {
    for (const key_pattern pattern : key_patterns) {
      EXPECT_TRUE(sort.passes(ragged_shape(lengths), pattern, descending = !descending))
          << sort.name;
    }
    descending = !descending;
  }
}

TEST_P(RaggedSort, BothSidesOfEachTier) {
  std::vector<std::size_t> lengths;
  for (const std::size_t length : around_powers_of_two(10, 14))
    lengths.insert(lengths.end(), {length, length % 5});
  for (const call& sort : calls) {
    EXPECT_TRUE(sort.passes(ragged_shape(lengths, 1), key_pattern::random, true)) << sort.name;
  }
}

// Windows are fullest where every segment has one, two or three items.
TEST_P(RaggedSort, TinySegments) {
  for (const std::size_t length : {0, 1, 2, 3}) {
    for (const call& sort : {calls[2], calls[5]}) {
      EXPECT_TRUE(
          sort.passes(ragged_shape(std::vector(3500, length), 2), key_pattern::random, false))
          << sort.name;
    }
  }
}

TEST_P(RaggedSort, AFewHugeSegments) {
  for (const call& sort : calls) {
    EXPECT_TRUE(
        sort.passes(ragged_shape({90'001, 0, 2, 180'000}, 5), key_pattern::few_values, false))
        << sort.name;
  }
}

TEST_P(RaggedSort, RandomLengths) {
  random_bits random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const call& sort = calls[random.below(std::size(calls))];
    const auto lengths = power_law(random.below(std::size_t{2} << random.below(12)),
                                   1 + random.below(20'000), trial);
    const key_pattern pattern = key_patterns.at(random.below(key_patterns.size()));
    ASSERT_TRUE(sort.passes(ragged_shape(lengths, random.below(3) * 2000), pattern, trial % 2 == 0))
        << sort.name;
  }
}

TEST_P(RaggedSort, ItemsOutsideEverySegmentStay) {
  const auto array = in_out<float>({9, 3, 1, 7});
  const auto offsets = input<std::int64_t>({1, 3});
  const auto none = input<std::int64_t>({2});
  run([&](auto on) {
    lw::sort(on, array, lw::ragged(offsets), array);
    lw::sort(on, array, lw::ragged(none), array);
  });
  EXPECT_TRUE(same(array.read(), {9, 1, 3, 7}));
}

std::string complaint(const std::string& call, int offset, const char* owner) {
  return "lanewise::" + call + ": offset " + std::to_string(offset) + " of " + owner +
         " is out of place, expected offsets that never fall and lie within 0 to 100000";
}

// Whatever is written, the buffers' guards must stay whole.
TEST_P(RaggedSort, BadOffsetsNeverLeaveTheArrays) {
  constexpr int items = 100'000;
  const auto keys = input(random_keys<std::uint32_t>(items, 4));
  std::vector<int> sawtooth(40);
  for (std::size_t i = 0; i < sawtooth.size(); ++i) sawtooth[i] = i % 2 == 0 ? 0 : items;
  const std::pair<std::vector<int>, int> cases[] = {{{0, 50, 20, 70}, 2},
                                                    {{0, 10, items + 1}, 2},
                                                    {{-1, 10, 20}, 0},
                                                    {{0, 900, 5, 900, 5, 900, 0}, 2},
                                                    {{items, 3000, 19'000, 0}, 1},
                                                    {{0, items, 0, items}, 2},
                                                    {sawtooth, 2}};
  for (const auto& [values, first_bad] : cases) {
    const auto offsets = input(values);
    const auto sorted = output<std::uint32_t>(items);
    const auto positions = output<int>(items);
    const auto argsort = [&](auto on) {
      lw::argsort(on, keys, lw::ragged(offsets), sorted, positions);
    };
    EXPECT_EQ(refusal([&](auto on) { lw::validate(on, lw::ragged(offsets), items); }),
              complaint("validate", first_bad, "the segments"));
    if (on_gpu) {
      run(argsort);
    } else {
      EXPECT_EQ(refusal(argsort), complaint("argsort", first_bad, "keys"));
      EXPECT_TRUE(sorted.untouched() && positions.untouched());
    }
  }
}

TEST_P(RaggedSort, AnOutputCannotBeTheOffsets) {
  const auto keys = input<std::uint32_t>({2, 1});
  const auto sorted = output<std::uint32_t>(2);
  const auto offsets = in_out<int>({0, 2});
  EXPECT_EQ(refusal([&](auto on) { lw::argsort(on, keys, lw::ragged(offsets), sorted, offsets); }),
            "lanewise::argsort: positions overlaps offsets, expected separate memory");
}

using LongRaggedSort = in_plain_setting;

TEST_F(LongRaggedSort, AMillionEmptySegmentsRoundAHugeOne) {
  std::vector<std::size_t> lengths(1'000'001);
  lengths[500'000] = 300'007;
  lengths[900'000] = 20'000;
  for (const call& sort : {calls[2], calls[5]}) {
    EXPECT_TRUE(sort.passes(ragged_shape(lengths), key_pattern::random, false)) << sort.name;
  }
}

// Enough to fill a GPU, which then has a tier for each doubling of the length.
TEST_F(LongRaggedSort, ManySegmentsOfEveryTier) {
  auto lengths = power_law(4000, 70'000, 5);
  for (std::size_t& length : lengths) length += 70;
  const auto edges = around_powers_of_two(12, 15);
  for (std::size_t i = 0; i < edges.size(); ++i) lengths[i * 300] = edges[i];
  for (const call& sort : {calls[2], calls[3], calls[5], calls[6]}) {
    EXPECT_TRUE(sort.passes(ragged_shape(lengths), key_pattern::short_runs, true)) << sort.name;
  }
}

#ifdef __NVCC__

using CapturedSort = in_plain_setting;

TEST_F(CapturedSort, ReplaysOnNewOffsetsAfterALargerSort) {
  constexpr std::size_t items = 100'000;
  const auto array = output<float>(items);
  const auto offsets = output<std::int64_t>(502);
  const graph captured([&] { lw::sort(current_executor(), array, lw::ragged(offsets), array); });
  for (const std::size_t longest : {0, 150, 5000, 60'000}) {
    auto lengths = power_law(501, 1 + longest / 50, longest);
    lengths[77] = longest;
    const ragged_shape size(lengths);
    ASSERT_LE(size.items, items);
    const auto keys = random_keys<float>(items, longest);
    array.write(keys);
    offsets.write(size.offsets);
    EXPECT_TRUE(sorts<float>(ragged_shape({3 * items, 5}), key_pattern::random, false));
    captured.replay();
    EXPECT_TRUE(is_sort_of(array.read(), keys, size.offsets));
  }
}

// Each segment falls from 255 to 0 in equal steps; sorted, it rises.
struct steps {
  std::size_t split;
  bool falling;

  __device__ std::uint8_t operator()(std::size_t i) const {
    const std::size_t length = i < split ? split : beyond_32_bits + 1000 - split;
    const std::size_t column = i < split ? i : i - split;
    return static_cast<std::uint8_t>((falling ? length - 1 - column : column) * 256 / length);
  }
};

struct differs_from_steps {
  const std::uint8_t* keys;
  steps expected;

  __device__ bool operator()(std::size_t i) const { return keys[i] != expected(i); }
};

using HugeRaggedSort = in_plain_setting;

TEST_F(HugeRaggedSort, ASegmentOfMoreThan32BitsOfKeysAndOneAfterIt) {
  if (free_bytes() < 4 * beyond_32_bits) GTEST_SKIP() << "too little memory";
  const auto keys = output<std::uint8_t>(beyond_32_bits + 1000);
  // Alone it is sorted by digits. After many empty segments, its runs are merged.
  for (const std::size_t empty : {0, 100'000}) {
    offset_list starts(1 + empty);
    starts.insert(starts.end(), {beyond_32_bits, beyond_32_bits + 1000});
    const auto offsets = input(starts);
    fill_by_position(keys, steps{beyond_32_bits, true});
    run([&](auto on) { lw::sort(on, keys, lw::ragged(offsets), keys); });
    const differs_from_steps is_wrong{keys.data(), {beyond_32_bits, false}};
    EXPECT_EQ(count_positions(keys.size(), is_wrong), 0U) << empty;
  }
  lw::release_scratch();
}

#endif

}  // namespace
}  // namespace lanewise::test
