// lower_bound and upper_bound in one table.
#include <numeric>

#include "harness/once.hpp"
#include "harness/recorder.hpp"
#include "harness/sizes.hpp"
#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(Bounds);

template <class Key, class Query>
void expect_bounds(const std::vector<Key>& keys, const std::vector<Query>& queries,
                   const std::vector<int>& lower, const std::vector<int>& upper) {
  const auto asked = input(queries);
  plain_and_indexed(keys, [&](const auto& table) {
    EXPECT_TRUE(same(
        written(asked.size(), [&](auto on, auto& out) { lw::lower_bound(on, table, asked, out); }),
        lower));
    EXPECT_TRUE(same(
        written(asked.size(), [&](auto on, auto& out) { lw::upper_bound(on, table, asked, out); }),
        upper));
  });
}

template <class Key>
void expect_as_std(shape kind, std::size_t size, std::size_t query_count) {
  SCOPED_TRACE(testing::Message() << size << " keys of shape " << static_cast<int>(kind));
  const auto keys = table_of<Key>(kind, size, size);
  const auto queries = queries_for(keys, query_count, size);
  expect_bounds(keys, queries,
                for_queries(queries, [&](Key q) { return expected_bound<Key>(keys, q, false); }),
                for_queries(queries, [&](Key q) { return expected_bound<Key>(keys, q, true); }));
}

TEST_P(Bounds, EmptyTableAndNoQueries) {
  expect_bounds<float, float>({}, {1, NAN}, {0, 0}, {0, 0});
  expect_bounds<float, float>({1, 2}, {}, {}, {});
}

TEST_P(Bounds, NaNsEndTheTable) {
  expect_bounds<float, float>({1, 3, NAN, -NAN}, {4, INFINITY, NAN, -NAN}, {2, 2, 2, 2},
                              {2, 2, 4, 4});
}

TEST_P(Bounds, ZerosTieAndDenormalsAreNotZero) {
  expect_bounds<float, float>({-1e-45F, 0.0F, -0.0F, 1e-45F}, {-0.0F, 0.0F, 1e-45F}, {1, 1, 3},
                              {3, 3, 4});
}

TEST_P(Bounds, KeysAtBothEndsOfTheType) {
  constexpr auto low = std::numeric_limits<std::int64_t>::min();
  constexpr auto high = std::numeric_limits<std::int64_t>::max();
  expect_bounds<std::int64_t, std::int64_t>({low, 0, high, high}, {low, high - 1, high}, {0, 2, 2},
                                            {1, 2, 4});
}

TEST_P(Bounds, BelowTheStartOfAnIntegerTable) {
  expect_bounds<int, double>({1, 2, 3}, {0.5, 1.5, 2, 1e300}, {0, 1, 1, 3}, {0, 1, 2, 3});
}

TEST_P(Bounds, BeyondTwoToThe53) {
  std::vector<std::uint64_t> keys(100);
  std::iota(keys.begin(), keys.end(), std::uint64_t{1} << 62);
  expect_bounds<std::uint64_t, std::int64_t>(keys, {(std::int64_t{1} << 62) + 25, -1}, {25, 0},
                                             {26, 0});
}

TEST_P(Bounds, QueryOutsideTheKeyType) {
  expect_bounds<std::uint8_t, int>({1, 200}, {300, -1}, {2, 0}, {2, 0});
}

TEST_P(Bounds, EveryShortTable) {
  for (std::size_t size = 0; size <= longest_swept; ++size) {
    expect_as_std<float>(all_shapes.at(size % all_shapes.size()), size, longest_swept - size);
  }
}

// Each form of index, each depth of staging, and both sides of their limits.
TEST_P(Bounds, EveryShapeInEveryForm) {
  for (const shape kind : all_shapes) {
    for (const std::size_t size : {127, 128, 1'000, 17'000, 25'000, 51'000, 65'535, 65'536}) {
      expect_as_std<float>(kind, size, 2'500);
      expect_as_std<std::int64_t>(kind, size, 2'500);
    }
  }
}

// Enough queries that a plain table gets an index of sectors when tiles are tiny.
TEST_P(Bounds, LargePlainTable) { expect_as_std<float>(shape::crowds, 120'001, 61'000); }

// A block's tree holds all of these keys, all but a few, or one in two or three.
TEST_P(Bounds, KeysBetweenTheSamplesOfATree) {
  for (const std::size_t size : {29'055, 29'056, 58'111, 58'112, 87'001}) {
    expect_as_std<float>(shape::clusters, 2 * size, 2'500);
    expect_as_std<std::int64_t>(shape::clusters, size, 2'500);
  }
}

// A plain table's tree leaves runs that are just too short for scattered queries to guess in, just
// long enough, and long enough for several guesses.
TEST_P(Bounds, GuessesBetweenTheSamplesOfASparseTree) {
  expect_as_std<std::int64_t>(shape::even, 83'966, 2'500);
  for (const shape kind : all_shapes) {
    expect_as_std<std::int64_t>(kind, 83'967, 2'500);
    expect_as_std<float>(kind, 400'009, 2'500);
  }
}

using LargeBounds = in_plain_setting;

// Enough queries that a plain table gets an index, and an index is staged, at the usual tile sizes.
TEST_F(LargeBounds, ManyQueries) {
  for (const std::size_t size : {30'011, 1'500'007}) {
    const auto keys = table_of<float>(shape::clusters, size, size);
    const auto queries = queries_for(keys, 3'000'017, size);
    // Plain comparisons are much faster than the oracle's, and right where the table has no NaN.
    const auto lower = [&](float q) {
      return std::isnan(q) ? size : std::ranges::lower_bound(keys, q) - keys.begin();
    };
    const auto upper = [&](float q) { return std::ranges::upper_bound(keys, q) - keys.begin(); };
    expect_bounds(keys, queries, for_queries(queries, lower), for_queries(queries, upper));
  }
}

struct times_ten {
  LANEWISE_HOST_DEVICE int operator()(std::int64_t i) const { return static_cast<int>(10 * i); }
};

// The two long tables lie on either side of where queries in order start to guess.
TEST_P(Bounds, LazyTableAndQueriesIntoASink) {
  constexpr int count = 25'000;
  for (const int size : {200, 2'099'198, 2'099'199}) {
    const recorder<std::int64_t> positions(count);
    run([&](auto on) {
      lw::upper_bound(on, lw::map(times_ten{}, lw::iota(size)), lw::iota(count), positions.sink());
    });
    std::vector<std::int64_t> expected(count);
    for (int i = 0; i < count; ++i) expected[i] = std::min(i / 10 + 1, size);
    EXPECT_TRUE(same(positions.read(), expected));
  }
}

// A lookup's values may outnumber the keys, as the labels of bins outnumber their edges.
TEST_P(Bounds, LookupOfBins) {
  const auto edges = input<float>({10, 20});
  const auto queries = input<float>({5, 15, 25});
  for (const auto& [labels, expected] :
       {std::pair<std::vector<char>, std::vector<char>>{{'a', 'b', 'c'}, {'a', 'b', 'c'}},
        {{'a', 'b'}, {'a', 'b', '?'}}}) {
    const auto values = input(labels);
    EXPECT_TRUE(same(written<char>(3,
                                   [&](auto on, auto& out) {
                                     lw::lower_bound(on, edges, queries,
                                                     lw::lookup(values, out, '?'));
                                   }),
                     expected));
  }
}

}  // namespace
}  // namespace lanewise::test
