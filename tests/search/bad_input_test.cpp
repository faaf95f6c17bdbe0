// What search refuses, and what it survives where it cannot refuse.
#include "lanewise/validate.hpp"
#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(BadSearch);

TEST_P(BadSearch, WrongSizesAndOverlaps) {
  const auto table = in_out(std::vector<int>(200, 1));
  const auto queries = in_out<int>({1, 2, 3});
  const auto out = output<int>(2);
  const auto narrow = output<std::int8_t>(3);
  EXPECT_EQ(refusal([&](auto on) { lw::lower_bound(on, table, queries, out); }),
            "lanewise::lower_bound: positions has 2 items, expected 3");
  EXPECT_EQ(refusal([&](auto on) { lw::upper_bound(on, table, queries, queries); }),
            "lanewise::upper_bound: positions overlaps queries, expected separate memory");
  EXPECT_EQ(refusal([&](auto on) {
              lw::lower_bound(on, table, queries, std::span(table.data() + 5, 3));
            }),
            "lanewise::lower_bound: positions overlaps table, expected separate memory");
  EXPECT_EQ(
      refusal([&](auto on) { lw::lower_bound(on, table, queries, narrow); }),
      "lanewise::lower_bound: positions has a type that holds up to 127, expected room for 200");
  EXPECT_TRUE(out.untouched() && narrow.untouched());
  EXPECT_TRUE(same(queries.read(), {1, 2, 3}));
}

TEST_P(BadSearch, Tolerance) {
  const auto refused = [](double value) {
    return refusal([&](auto) { return lw::distance(value); });
  };
  EXPECT_EQ(refused(-1), "lanewise::asof: tolerance is negative, expected 0 or more");
  EXPECT_EQ(refused(NAN), "lanewise::asof: tolerance is NaN, expected 0 or more");
  EXPECT_EQ(refused(-0.0), "nothing was thrown");
}

TEST_P(BadSearch, Interpolation) {
  const auto three = input<float>({1, 2, 3});
  const auto none = input<float>({});
  const auto out = output<float>(3);
  const auto refused = [&](const buffer<const float>& table, std::size_t columns) {
    return refusal(
        [&](auto on) { lw::interpolate(on, table, table, three, out, {.columns = columns}); });
  };
  EXPECT_EQ(refused(none, 1), "lanewise::interpolate: table has 0 keys, expected 1 or more");
  EXPECT_EQ(refused(three, 0), "lanewise::interpolate: columns is 0, expected 1 to 2^31 - 1");
  EXPECT_EQ(refused(three, 2), "lanewise::interpolate: values has 3 items, expected 6");
  EXPECT_TRUE(out.untouched());
}

TEST_P(BadSearch, QueriesThatDoNotFitTheTables) {
  const auto keys = input<int>({1, 2, 3, 4});
  const auto two = input<int>({0, 0});
  const auto out = output<int>(4);
  const auto tables = lw::tables(keys, lw::rows(2, 2));
  const lw::sorted_index index(current_executor(), tables);
  EXPECT_EQ(refusal([&](auto on) { lw::lower_bound(on, index, keys, out); }),
            "lanewise::lower_bound: queries is a plain array, expected lw::by_id or lw::by_segment "
            "for lw::tables");
  EXPECT_EQ(refusal([&](auto on) { lw::lower_bound(on, index, lw::by_id(keys, two), out); }),
            "lanewise::lower_bound: table_ids has 2 items, expected 4");
  EXPECT_EQ(refusal([&](auto on) {
              lw::lower_bound(on, index, lw::by_segment(keys, lw::rows(4, 1)), out);
            }),
            "lanewise::lower_bound: queries has 4 segments, expected 2, one for each table");
  EXPECT_EQ(refusal([&](auto on) {
              lw::lower_bound(on, index, lw::by_segment(keys, lw::rows(2, 2)),
                              lw::lookup(two, out, 0));
            }),
            "lanewise::lower_bound: lookup's values has 2 items, expected 4, one for each key");
  EXPECT_TRUE(out.untouched());
}

TEST_P(BadSearch, AnIndexRefusesUnsortedKeys) {
  const auto keys = input<float>({5, 1, NAN, 2, 3, 0, 4, 3});
  const auto indexed = [&](const std::vector<int>& offsets) {
    const auto starts = input(offsets);
    return refusal(
        [&](auto on) { return lw::sorted_index(on, lw::tables(keys, lw::ragged(starts))); });
  };
  EXPECT_EQ(refusal([&](auto on) { return lw::sorted_index(on, keys); }),
            "lanewise::sorted_index: the table is not sorted: the key at position 1 is below the "
            "one before it");
  EXPECT_EQ(indexed({1, 3, 3, 5, 8}),
            "lanewise::sorted_index: table 3 is not sorted: the key at position 2 (7 among all "
            "keys) is below the one before it");
  EXPECT_EQ(indexed({1, 4}),
            "lanewise::sorted_index: table 0 is not sorted: the key at position 2 (3 among all "
            "keys) is below the one before it");
  EXPECT_EQ(indexed({1, 3, 5, 7}), "nothing was thrown");
  EXPECT_EQ(indexed({1, 3, 2}),
            "lanewise::sorted_index: offset 2 of the table is out of place, expected offsets that "
            "never fall and lie within 0 to 8");
  EXPECT_EQ(indexed({}),
            "lanewise::sorted_index: the offsets of the table have 0 items, expected one more than "
            "the segments");
}

TEST_P(BadSearch, ValidateNamesTheFirstBadValue) {
  const auto keys = input<int>({1, 2, 0, 3});
  const auto tables = lw::tables(keys, lw::rows(2, 2));
  const auto ids = input<int>({0, 1, -1, 2});
  const auto uncovering = input<int>({0, 1, 3});
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, tables); }), "nothing was thrown");
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, keys); }),
            "lanewise::validate: the table is not sorted: the key at position 2 is below the one "
            "before it");
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, tables, lw::by_id(keys, ids)); }),
            "lanewise::validate: table_ids[2] is -1, expected at least 0 and less than 2");
  EXPECT_EQ(refusal([&](auto on) {
              lw::validate(on, tables, lw::by_segment(keys, lw::ragged(uncovering)));
            }),
            "lanewise::validate: offset 2 of queries is out of place, expected offsets that never "
            "fall and run from 0 to 4");
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, lw::ragged(uncovering), 3); }),
            "nothing was thrown");
  EXPECT_EQ(refusal([&](auto on) { lw::validate(on, lw::ragged(uncovering), 2); }),
            "lanewise::validate: offset 2 of the segments is out of place, expected offsets that "
            "never fall and lie within 0 to 2");
}

bool all_within(const std::vector<int>& positions, std::size_t size) {
  return std::ranges::all_of(positions,
                             [&](int at) { return at >= -1 && at <= static_cast<int>(size); });
}

// With tiny tiles these build a tree or an index over the unsorted keys, and guess among them.
TEST_P(BadSearch, AnUnsortedPlainTableIsOnlyReadInside) {
  for (const std::size_t size : {100, 1'000, 60'000, 130'000}) {
    for (const bool reversed : {false, true}) {
      auto keys = random_keys<int>(size, size);
      if (reversed) std::ranges::sort(keys, std::greater{});
      const auto table = input(keys);
      for (const std::size_t count : {size, size / 10}) {
        const auto queries =
            input(std::vector(keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(count)));
        const auto got = written(count, [&](auto on, auto& out) {
          lw::asof(on, table, queries, out,
                   {.direction = lw::direction::nearest, .allow_exact_matches = false});
        });
        EXPECT_TRUE(all_within(got, size));
      }
    }
  }
}

// The CPU refuses these. The GPU cannot without waiting, and stays inside the arrays.
TEST_P(BadSearch, BadIdsAndOffsets) {
  constexpr int size = 2000;
  const auto keys = input(table_of<int>(shape::even, size, 1));
  const auto good = input<int>({0, 700, 1400, size});
  const auto ids = input(random_keys<int>(size, 2));
  const auto expect_safe = [&](const auto& table, const auto& queries) {
    const auto out = output<int>(size);
    const auto call = [&](auto on) {
      lw::lower_bound(on, table, queries, out, {.global_positions = true});
    };
    if constexpr (on_gpu) {
      run(call);
      EXPECT_TRUE(all_within(out.read(), size));
    } else {
      const std::string said = refusal(call);
      EXPECT_TRUE(said.starts_with("lanewise::lower_bound: table_ids[") ||
                  said.starts_with("lanewise::lower_bound: offset "))
          << said;
      EXPECT_TRUE(out.untouched());
    }
  };
  expect_safe(lw::tables(keys, lw::ragged(good)), lw::by_id(keys, ids));
  for (const auto& offsets :
       {std::vector{0, 1500, 200, size}, {0, 700, 1400, 1 << 30}, {-5, 700, -1, size}}) {
    const auto bad = input(offsets);
    expect_safe(lw::tables(keys, lw::ragged(bad)), lw::by_segment(keys, lw::ragged(good)));
    expect_safe(lw::tables(keys, lw::ragged(good)), lw::by_segment(keys, lw::ragged(bad)));
  }
}

}  // namespace
}  // namespace lanewise::test
