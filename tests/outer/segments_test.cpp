// The stored and the reduced product of segments.
#include <span>

#include "harness/huge.hpp"
#include "outer/reducers.hpp"

namespace lanewise::test {
namespace {

using testing::AssertionResult;

// With `spare`, the output has that many more items than there are pairs, and offsets are asked
// for.
template <class Form, bool WithOffsets>
AssertionResult stores(const batch& shape, int spare = 0) {
  const auto left = random_keys<std::uint32_t>(shape.items().a, 1);
  const auto right = random_keys<std::uint32_t>(shape.items().b, 2);
  std::vector<int> want;
  std::vector<std::int64_t> starts(shape.count() + 1);
  shape.for_each_pair([&](std::size_t s, int i, int j) {
    want.push_back(mix<int>{}(left[i], right[j]));
    ++starts[s + 1];
  });
  for (std::size_t s = 1; s < starts.size(); ++s) starts[s] += starts[s - 1];

  const auto a = input(left);
  const auto b = input(right);
  const auto out = output<int>(std::max<std::int64_t>(starts.back() + spare, 0));
  const auto offsets = output<std::int64_t>(starts.size());
  want.resize(out.size(), spare > 0 ? out.read().back() : 0);
  Form::give(a, b, shape, [&](const auto& rows, const auto& columns) {
    run([&](auto on) {
      if constexpr (WithOffsets) {
        if (out.size() == 0) return lw::outer(on, rows, columns, mix<int>{}, lw::discard, offsets);
        lw::outer(on, rows, columns, mix<int>{}, out, offsets);
      } else {
        lw::outer(on, rows, columns, mix<int>{}, out);
      }
    });
  });
  AssertionResult result = same(out.read(), want);
  if (result && WithOffsets) result = same(offsets.read(), starts);
  return result << " for " << shape;
}

LANEWISE_SUITE(OuterSegments);

TEST_P(OuterSegments, Stored) {
  for (const batch& shape : ragged_batches())
    EXPECT_TRUE((stores<in_ragged_segments, false>(shape)));
  for (const batch& shape : even_batches()) EXPECT_TRUE((stores<in_rows, false>(shape)));
  EXPECT_TRUE((stores<in_rows, false>(batch{}.add({4, 0}, 50))));
}

TEST_P(OuterSegments, WithOffsetsTheOutputMayHaveAnySize) {
  for (const batch& shape : ragged_batches()) {
    for (const int spare : {-1'000'000, -1000, 3})
      EXPECT_TRUE((stores<in_ragged_segments, true>(shape, spare)));
  }
}

TEST_P(OuterSegments, ReducedInOrder) {
  for (const batch& shape : ragged_batches()) {
    EXPECT_TRUE((reduces<in_order, over::a_type, in_ragged_segments>(shape, 1)));
    EXPECT_TRUE((reduces<in_order, over::all_type, in_ragged_segments>(shape, 2)));
  }
  for (const batch& shape : even_batches()) {
    EXPECT_TRUE((reduces<in_order, over::all_type, in_rows>(shape, 3)));
  }
  EXPECT_TRUE((reduces<in_order, over::all_type, in_rows>(batch{}.add({4, 0}, 50), 3)));
}

TEST_P(OuterSegments, PositionsAreLocalOrGlobalAndAnEmptySegmentHasNone) {
  std::uint64_t seed = 0;
  for (const bool global : {false, true}) {
    for (const batch& shape : ragged_batches()) {
      EXPECT_TRUE((reduces<float_argmin, over::b_type, in_ragged_segments>(shape, ++seed, global)));
    }
    for (const batch& shape : even_batches()) {
      EXPECT_TRUE((reduces<float_argmin, over::b_type, in_rows>(shape, ++seed, global)));
    }
  }
  for (const batch& shape : ragged_batches()) {
    using argmax = extreme<lw::argmax, double, std::int64_t>;
    EXPECT_TRUE((reduces<argmax, over::all_type, in_ragged_segments>(shape, ++seed)));
  }
}

TEST_P(OuterSegments, AnEmptySegmentsGreatestIsTheLowestValue) {
  using byte_max = extreme<lw::max, std::int8_t, std::int8_t>;
  for (const batch& shape : ragged_batches()) {
    EXPECT_TRUE((reduces<byte_max, over::b_type, in_ragged_segments>(shape, 1)));
  }
}

TEST_P(OuterSegments, SidesThatDoNotFitAreRefused) {
  const auto items = output<std::uint32_t>(6);
  const auto out = output<int>(13);
  const auto refusal_of = [&](std::size_t count) {
    return refusal([&](auto on) {
      lw::outer(on, lw::by_segment(items, lw::rows(3, 2)),
                lw::by_segment(items, lw::rows(count, 6 / count)), mix<int>{}, out);
    });
  };
  EXPECT_EQ(refusal_of(2), "lanewise::outer: b has 2 segments, expected 3 as a has");
  EXPECT_EQ(refusal_of(3), "lanewise::outer: output has 13 items, expected 12");
  EXPECT_TRUE(out.untouched());
}

// The GPU cannot see either fault. It stays inside the arrays, which the guards check.
TEST_P(OuterSegments, BadOffsetsAndAShortOutput) {
  const auto items = input(random_keys<std::uint32_t>(5000, 1));
  const auto out = output<int>(40);
  const auto store = [&](const std::vector<int>& given) {
    const auto offsets = input(given);
    const auto both = lw::by_segment(items, lw::ragged(offsets));
    std::string thrown;
    run([&](auto on) {
      thrown = refusal([&](auto) { lw::outer(on, both, both, mix<int>{}, out); });
    });
    return thrown;
  };
  const std::string none = "nothing was thrown";
  EXPECT_EQ(
      store(random_between<int>(20'000, -10, 6000, 1)).starts_with("lanewise::outer: offset "),
      !on_gpu);
  EXPECT_TRUE(out.untouched());
  EXPECT_EQ(store({0, 4, 9}), on_gpu ? none : "lanewise::outer: output has 40 items, expected 41");
}

TEST_P(OuterSegments, FallingOffsetsOrTooManyPairsAreRefusedOrGiveNone) {
  const auto offsets_of = [](const std::vector<std::int64_t>& given, const auto& out) {
    const auto ends = input(given);
    const auto both = lw::by_segment(lw::iota(std::size_t{1} << 32), lw::ragged(ends));
    const auto offsets = output<std::int64_t>(given.size());
    std::string thrown;
    run([&](auto on) {
      thrown = refusal([&](auto) { lw::outer(on, both, both, mix<int>{}, out, offsets); });
    });
    return on_gpu ? offsets.read() == std::vector<std::int64_t>(given.size())
                  : thrown.starts_with("lanewise::outer: ");
  };
  for (const std::int64_t middle : {std::int64_t{4}, std::int64_t{1} << 32}) {
    const std::vector<std::int64_t> given{0, middle, middle == 4 ? 2 : middle};
    EXPECT_TRUE(offsets_of(given, lw::discard)) << middle;
    EXPECT_TRUE(offsets_of(given, output<int>(0))) << middle;
  }
}

#ifdef __NVCC__
using OuterSegmentsInAGraph = in_plain_setting;

TEST_F(OuterSegmentsInAGraph, ReplaysOnNewOffsets) {
  const auto items = input<float>({5, 1, 4, 2, 3});
  const auto offsets = input<int>({0, 2, 5});
  const auto both = lw::by_segment(items, lw::ragged(offsets));
  const auto out = output<int>(5);
  const graph captured([&] {
    lw::outer_reduce(current_executor(), both, both, float_argmin{}, lw::argmin{}, lw::over::b,
                     out);
  });
  offsets.write({0, 1, 5});
  captured.replay();
  EXPECT_TRUE(same(out.read(), {0, 1, 1, 1, 1}));
}
#endif

struct is_far_diagonal {
  LANEWISE_HOST_DEVICE bool operator()(std::int64_t i, std::int64_t j) const {
    return (i == j) & (i >= 65'566);
  }
};

using HugeOuterSegments = in_plain_setting;

TEST_F(HugeOuterSegments, AMillionEmptySegmentsRoundALargeOne) {
  const batch shape = batch{}.add({0, 0}, 500'000).add({1500, 1700}).add({0, 0}, 500'000);
  EXPECT_TRUE((stores<in_ragged_segments, true>(shape)));
  EXPECT_TRUE((reduces<in_order, over::all_type, in_ragged_segments>(shape, 1)));
}

TEST_F(HugeOuterSegments, MoreThan32BitsOfPairsInASegment) {
  const auto offsets = input<int>({0, 1, 65'568, 65'569});
  const auto both = lw::by_segment(lw::iota(65'569), lw::ragged(offsets));
  const auto i = output<int>(3);
  const auto j = output<int>(3);
  const auto count = output<std::int64_t>(1);
  run([&](auto on) { lw::outer_select(on, both, both, is_far_diagonal{}, i, j, count); });
  EXPECT_TRUE(same(count.read(), {3}));
  EXPECT_TRUE(same(i.read(), {65'565, 65'566, 0}) && same(j.read(), i.read()));
}

}  // namespace
}  // namespace lanewise::test
