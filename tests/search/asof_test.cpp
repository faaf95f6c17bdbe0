// asof in one table.
#include <climits>

#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(Asof);

using enum direction;

template <class Key, class Query = Key>
void expect_matches(const std::vector<Key>& keys, const std::vector<Query>& queries,
                    const lw::asof_options& options, const std::vector<int>& expected) {
  const auto asked = input(queries);
  plain_and_indexed(keys, [&](const auto& table) {
    EXPECT_TRUE(same(written(asked.size(),
                             [&](auto on, auto& out) { lw::asof(on, table, asked, out, options); }),
                     expected));
  });
}

TEST_P(Asof, PastTheEnd) {
  expect_matches<int>({1, 4}, {5}, {.direction = forward}, {-1});
  for (const direction way : {backward, forward, nearest})
    expect_matches<int>({}, {5}, {.direction = way}, {-1});
}

TEST_P(Asof, NearestIsNotTheInsertionPoint) {
  expect_matches<int, double>({1, 2, 3}, {0.5, 1.1, 1.5, 4}, {.direction = nearest}, {0, 0, 0, 2});
  expect_matches<int, double>({1, 2, 3}, {0.5}, {.direction = backward}, {-1});
}

TEST_P(Asof, DistancesNeitherOverflowNorWrap) {
  expect_matches<int>({INT_MAX}, {INT_MAX - 1}, {.direction = forward, .tolerance = 10}, {0});
  expect_matches<int>({INT_MIN}, {INT_MAX}, {.tolerance = 5}, {-1});
  expect_matches<int>({INT_MIN}, {INT_MAX}, {.tolerance = std::int64_t{1} << 32}, {0});
  expect_matches<std::int8_t>({-100}, {100}, {.tolerance = 5}, {-1});
}

TEST_P(Asof, Duplicates) {
  const std::vector keys{1, 1, 3, 3};
  const std::vector queries{0, 1, 2, 3, 4};
  expect_matches(keys, queries, {.direction = backward}, {-1, 1, 1, 3, 3});
  expect_matches(keys, queries, {.direction = forward}, {0, 0, 2, 2, -1});
  expect_matches(keys, queries, {.direction = nearest}, {0, 1, 1, 3, 3});
  expect_matches(keys, queries, {.direction = backward, .allow_exact_matches = false},
                 {-1, -1, 1, 1, 3});
  expect_matches(keys, queries, {.direction = forward, .allow_exact_matches = false},
                 {0, 2, 2, -1, -1});
  expect_matches(keys, queries, {.direction = nearest, .allow_exact_matches = false},
                 {0, 2, 1, 1, 3});
}

TEST_P(Asof, ToleranceIsInclusiveAndOutlastsASkippedMatch) {
  expect_matches<int>({0, 30}, {30, 40, 41}, {.tolerance = 10, .allow_exact_matches = false},
                      {-1, 1, -1});
  expect_matches<int>({0, 30}, {30, 31}, {.tolerance = 0}, {1, -1});
  expect_matches<int>({0, 30}, {31, 32}, {.tolerance = 1.9}, {1, -1});
}

TEST_P(Asof, NaNsMatchNothingAndEqualInfinitiesAreAtNoDistance) {
  const std::vector<float> keys{-INFINITY, 1, INFINITY, NAN};
  expect_matches<float>(keys, {NAN, INFINITY, -INFINITY}, {.direction = nearest, .tolerance = 0},
                        {-1, 2, 0});
  expect_matches<float>({1, NAN}, {2, NAN}, {.direction = forward}, {-1, -1});
  expect_matches<float>({1, NAN}, {INFINITY, NAN}, {.direction = nearest}, {0, -1});
}

template <class Key>
void expect_as_oracle(shape kind, std::size_t size) {
  const auto keys = table_of<Key>(kind, size, size);
  const auto queries = queries_for(keys, 300, size);
  const auto asked = input(queries);
  plain_and_indexed(keys, [&](const auto& table) {
    for (const asof_rule& rule : asof_rules({INFINITY, 1})) {
      EXPECT_TRUE(same(
          written(asked.size(),
                  [&](auto on, auto& out) { lw::asof(on, table, asked, out, rule.options()); }),
          for_queries(queries, [&](Key q) { return expected_asof<Key>(keys, q, rule); })))
          << size << " keys of shape " << static_cast<int>(kind) << ", " << rule;
    }
  });
}

// The search answers these from the words that it holds, which do not tell the two zeros apart.
TEST_P(Asof, ALookupOfThePlainTableItselfKeepsItsBits) {
  for (const std::size_t size : {90, 3'000, 66'000}) {
    const auto keys = table_of<float>(shape::any_bits, size, size);
    const auto queries = queries_for(keys, size * 2 / 3, size);
    const auto table = input(keys);
    const auto asked = input(queries);
    const auto expect_keys = [&](const auto& search, const auto& position_of) {
      EXPECT_TRUE(
          same(written<float>(asked.size(),
                              [&](auto on, auto& out) { search(on, lw::lookup(table, out, 7)); }),
               for_queries<float>(queries, [&](float query) {
                 const auto at = static_cast<std::size_t>(position_of(query));
                 return at < size ? keys[at] : 7;
               })));
    };
    for (const asof_rule& rule : asof_rules({INFINITY})) {
      expect_keys([&](auto on, auto out) { lw::asof(on, table, asked, out, rule.options()); },
                  [&](float query) { return expected_asof<float>(keys, query, rule); });
    }
    expect_keys([&](auto on, auto out) { lw::lower_bound(on, table, asked, out); },
                [&](float query) { return expected_bound<float>(keys, query, false); });
  }
}

// A block has room for all of these values, for some, or for none.
TEST_P(Asof, ALookupOfOtherValuesWhereverTheyLie) {
  for (const std::size_t size : {3'000, 35'000, 56'000}) {
    const auto keys = table_of<float>(shape::even, size, size);
    const auto others = random_between<float>(size, 100, 900, size);
    const auto values = input(others);
    const auto asked = input(keys);
    const auto expected = for_queries<float>(keys, [&](float key) {
      return others[expected_asof<float>(keys, key, {direction::backward, true})];
    });
    plain_and_indexed(keys, [&](const auto& table) {
      EXPECT_TRUE(same(written<float>(size,
                                      [&](auto on, auto& out) {
                                        lw::asof(on, table, asked, lw::lookup(values, out, 7), {});
                                      }),
                       expected));
    });
  }
}

// A warp searches the keys between its first and last query, unless one of its queries strays.
template <class Key>
void expect_queries_in_order_as_oracle(shape kind) {
  const auto keys = table_of<Key>(kind, 70'001, 1);
  auto queries = sorted(queries_for(keys, 40'000, 1));
  for (std::size_t i = 500; i < queries.size(); i += 1'000) queries[i] = queries[i / 2];
  const auto asked = input(queries);
  const lw::sorted_index index(current_executor(), input(keys));
  const asof_rule rule{nearest, true};
  EXPECT_TRUE(
      same(written(asked.size(),
                   [&](auto on, auto& out) { lw::asof(on, index, asked, out, rule.options()); }),
           for_queries(queries, [&](Key q) { return expected_asof<Key>(keys, q, rule); })))
      << "shape " << static_cast<int>(kind);
}

TEST_P(Asof, QueriesInOrder) {
  for (const shape kind : all_shapes) {
    expect_queries_in_order_as_oracle<int>(kind);
    expect_queries_in_order_as_oracle<double>(kind);
  }
}

TEST_P(Asof, EveryRuleOnEveryShapeInEveryForm) {
  for (const shape kind : all_shapes) {
    for (const std::size_t size : {1, 50, 500, 60'000, 66'000}) {
      expect_as_oracle<int>(kind, size);
      expect_as_oracle<double>(kind, size);
    }
  }
}

}  // namespace
}  // namespace lanewise::test
