// The pairs that pass a predicate, with and without segments.
#include "harness/huge.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "lanewise/outer.hpp"
#include "outer/oracle.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// Holds for about `per_1024` in 1,024 pairs of random items.
struct passes_some {
  std::uint32_t per_1024;

  LANEWISE_HOST_DEVICE bool operator()(std::uint32_t a, std::uint32_t b) const {
    return (3 * a + b) % 1024 < per_1024;
  }
};

constexpr std::uint32_t shares[] = {0, 1, 30, 512, 1000, 1024};

// The lists have `spare` more items than pairs pass; `j` has twice that.
template <class Form = without_segments>
AssertionResult selects(const batch& shape, std::uint32_t share, int spare = 0,
                        bool global = false) {
  const auto left = random_between<std::uint32_t>(shape.items().a, 0, 1023, share);
  const auto right = random_between<std::uint32_t>(shape.items().b, 0, 1023, share + 1);
  std::vector<int> rows;
  std::vector<std::int64_t> columns;
  shape.for_each_pair([&](std::size_t s, int i, int j) {
    if (!passes_some{share}(left[i], right[j])) return;
    rows.push_back(i - (global ? 0 : shape.a[s]));
    columns.push_back(j - (global ? 0 : shape.b[s]));
  });
  const auto passed = static_cast<std::int64_t>(rows.size());

  const auto a = input(left);
  const auto b = input(right);
  const auto i = output<int>(std::max<std::int64_t>(passed + spare, 0));
  const auto j = output<std::int64_t>(std::max<std::int64_t>(passed + 2 * spare, 0));
  const auto count = output<std::int64_t>(1);
  rows.resize(i.size(), spare > 0 ? i.read().back() : 0);
  columns.resize(j.size(), spare > 0 ? j.read().back() : 0);
  Form::give(a, b, shape, [&](const auto& one, const auto& other) {
    run([&](auto on) {
      lw::outer_select(on, one, other, passes_some{share}, i, j, count, {global});
    });
  });
  AssertionResult result = same(count.read(), {passed});
  if (result) result = same(i.read(), rows);
  if (result) result = same(j.read(), columns);
  return result << " for " << shape << ", of which " << share << " in 1024 pass";
}

LANEWISE_SUITE(OuterSelect);

TEST_P(OuterSelect, EveryLengthOfEitherSide) {
  for (std::size_t length = 0; length <= longest_swept; ++length) {
    const std::uint32_t share = shares[1 + length % 5];
    ASSERT_TRUE(selects(batch{}.add({length % 11, length}), share));
    ASSERT_TRUE(selects(batch{}.add({length, length % 7}), share));
  }
}

TEST_P(OuterSelect, TileBoundaries) {
  for (const std::size_t length : around_powers_of_two(10, 14)) {
    ASSERT_TRUE(selects(batch{}.add({1, length}), 1024));
    ASSERT_TRUE(selects(batch{}.add({9, length}), 30));
  }
}

TEST_P(OuterSelect, RandomShapesAtEveryShare) {
  random_bits random(1);
  for (int trial = 0; trial < 24; ++trial) {
    ASSERT_TRUE(selects(batch{}.add(random_sides(random, 12, 100'000)), shares[trial % 6]));
  }
}

TEST_P(OuterSelect, ShortAndLongLists) {
  for (const int spare : {-100'000, -700, -1, 5}) {
    for (const sides size : {sides{9, 7}, {61, 301}})
      EXPECT_TRUE(selects(batch{}.add(size), 512, spare));
    EXPECT_TRUE(selects<in_ragged_segments>(ragged_batches().back(), 512, spare));
  }
}

TEST_P(OuterSelect, InSegments) {
  std::size_t turn = 0;
  for (const batch& shape : ragged_batches()) {
    for (const bool global : {false, true}) {
      EXPECT_TRUE(selects<in_ragged_segments>(shape, shares[1 + turn++ % 5], 0, global));
    }
  }
  for (const batch& shape : even_batches())
    EXPECT_TRUE(selects<in_rows>(shape, 512, 0, ++turn % 2 == 0));
}

TEST_P(OuterSelect, ALookupReadsFromThePairsOwnSegment) {
  const auto items = input<int>({1, 2, 5, 4, 3});
  const auto offsets = input<int>({0, 2, 5});
  const auto both = lw::by_segment(items, lw::ragged(offsets));
  const auto lower = output<int>(4);
  const recorder<std::int64_t> higher(4);
  run([&](auto on) {
    lw::outer_select(on, both, both, std::less<>{}, lw::lookup(items, lower, 0), higher.sink(),
                     lw::discard);
  });
  EXPECT_TRUE(same(lower.read(), {1, 4, 3, 3}));
  EXPECT_TRUE(same(higher.read(), {1, 0, 0, 1}));
}

// Its answers change from call to call.
struct passes_at_whim {
  unsigned* calls;

  LANEWISE_HOST_DEVICE bool operator()(int /*a*/, int /*b*/) const {
    return increment(calls) > 3000;
  }
};

TEST_P(OuterSelect, AnImpurePredicateWritesOnlyInsideTheLists) {
  const auto a = input(std::vector<int>(100));
  const auto b = input(std::vector<int>(35));
  const auto calls = in_out<unsigned>({0});
  const auto i = output<int>(500);
  const auto j = output<std::int64_t>(500);
  const auto count = output<std::int64_t>(1);
  run([&](auto on) { lw::outer_select(on, a, b, passes_at_whim{calls.data()}, i, j, count); });
  EXPECT_EQ(count.read()[0], 499);
}

TEST_P(OuterSelect, BadArgumentsAreRefused) {
  const auto a = output<std::uint32_t>(50'000);
  const auto i = output<int>(4);
  const auto j = output<std::int64_t>(4);
  EXPECT_EQ(refusal([&](auto on) { lw::outer_select(on, a, a, passes_some{}, i, j, j.data()); }),
            "lanewise::outer_select: count overlaps j, expected separate memory");
  const auto narrow = output<std::int16_t>(4);
  EXPECT_EQ(
      refusal([&](auto on) { lw::outer_select(on, a, a, passes_some{}, narrow, j, i.data()); }),
      "lanewise::outer_select: i has a type that holds up to 32767, expected room for 49999");
  EXPECT_TRUE(i.untouched() && j.untouched() && narrow.untouched());
}

using HugeOuterSelect = in_plain_setting;

// A GPU takes these in its usual tiles, which no smaller test reaches.
TEST_F(HugeOuterSelect, LargeProducts) {
  for (const sides size : {sides{4099, 4201}, {3, 5'600'001}, {130'003, 131}}) {
    for (const std::uint32_t share : {1, 700}) EXPECT_TRUE(selects(batch{}.add(size), share));
  }
}

TEST_F(HugeOuterSelect, MoreThan32BitsOfPairsPass) {
  const auto a = input(std::vector<std::uint32_t>(65'567, 7));
  const auto i = output<int>(2);
  const auto j = output<std::int64_t>(2);
  const auto count = output<std::int64_t>(1);
  run([&](auto on) { lw::outer_select(on, a, a, passes_some{1024}, i, j, count); });
  EXPECT_TRUE(same(count.read(), {4'299'031'489}));
  EXPECT_TRUE(same(j.read(), {0, 1}));
}

}  // namespace
}  // namespace lanewise::test
