// Many tables in one call.
#include <numeric>

#include "harness/once.hpp"
#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(Tables);

// Tables of the given sizes and of every shape in turn, between keys that belong to none, and
// queries for each.
struct many_tables {
  std::vector<float> keys{9, 8};
  std::vector<int> offsets{2};
  std::vector<float> queries;
  std::vector<int> query_offsets{0};
  std::vector<int> ids;

  many_tables(const std::vector<std::size_t>& sizes, std::size_t most_queries) {
    for (int id = 0; id < std::ssize(sizes); ++id) {
      const auto table = table_of<float>(all_shapes.at(id % all_shapes.size()), sizes[id], id);
      const auto asked = queries_for(table, id % 5 == 3 ? 0 : most_queries - id % 2, id);
      keys.insert(keys.end(), table.begin(), table.end());
      queries.insert(queries.end(), asked.begin(), asked.end());
      ids.resize(queries.size(), id);
      offsets.push_back(static_cast<int>(keys.size()));
      query_offsets.push_back(static_cast<int>(queries.size()));
    }
    keys.insert(keys.end(), {7, 6});
  }

  void shuffle_queries() {
    random_bits random(1);
    for (std::size_t i = 1; i < queries.size(); ++i) {
      const std::size_t other = random.below(i + 1);
      std::swap(queries[i], queries[other]);
      std::swap(ids[i], ids[other]);
    }
  }

  void sort_queries() {
    std::vector<std::pair<float, int>> pairs(queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) pairs[i] = {queries[i], ids[i]};
    std::ranges::stable_sort(pairs, key_less{}, [](const auto& pair) { return pair.first; });
    for (std::size_t i = 0; i < queries.size(); ++i) std::tie(queries[i], ids[i]) = pairs[i];
  }

  // `answer(table, offset, query)` for each query.
  template <class Result = int, class Answer>
  [[nodiscard]] std::vector<Result> expected(const Answer& answer) const {
    std::size_t i = 0;
    return for_queries<Result>(queries, [&](float query) {
      const int id = ids[i++];
      return answer(std::span(keys).subspan(offsets[id], offsets[id + 1] - offsets[id]),
                    offsets[id], query);
    });
  }

  template <class Check>
  void plain_and_indexed(const Check& check) const {
    const auto all_keys = input(keys);
    const auto starts = input(offsets);
    const auto table = lw::tables(all_keys, lw::ragged(starts));
    check(table);
    SCOPED_TRACE("sorted_index");
    const lw::sorted_index index(current_executor(), table);
    EXPECT_EQ(index.table_count(), offsets.size() - 1);
    EXPECT_LE(index.bytes(), 16 * keys.size() + 8 * index.table_count() + 64);
    check(index);
  }
};

const std::vector<std::size_t> unlike_sizes{300,    0, 1,      127,    128,   129, 0, 0,
                                            66'000, 5, 65'535, 65'536, 2'000, 131, 0};

void expect_bounds_by_segment(const many_tables& data) {
  const auto queries = input(data.queries);
  const auto offsets = input(data.query_offsets);
  data.plain_and_indexed([&](const auto& table) {
    for (const bool global : {false, true}) {
      const auto got = written(queries.size(), [&](auto on, auto& out) {
        lw::upper_bound(on, table, lw::by_segment(queries, lw::ragged(offsets)), out,
                        {.global_positions = global});
      });
      EXPECT_TRUE(same(got, data.expected([&](auto keys, int offset, float query) {
        return expected_bound(keys, query, true) + (global ? offset : 0);
      })));
    }
  });
}

TEST_P(Tables, UnlikeTablesBySegment) {
  expect_bounds_by_segment({unlike_sizes, 150});
  expect_bounds_by_segment({unlike_sizes, 9'000});  // with tiny tiles, enough for an index
}

TEST_P(Tables, NoTablesOrOnlyEmptyOnes) {
  expect_bounds_by_segment({{}, 3});
  expect_bounds_by_segment({{0, 0, 0}, 3});
}

TEST_P(Tables, AnIndexKnowsThatItsRaggedTablesAreShort) {
  const many_tables data(std::vector<std::size_t>(100, 127), 1);
  const lw::sorted_index index(current_executor(),
                               lw::tables(input(data.keys), lw::ragged(input(data.offsets))));
  EXPECT_LE(index.bytes(), 4 * data.keys.size() + 8 * index.table_count() + 64);
  const auto queries = input<float>({NAN});
  const auto ids = input<int>({99});
  EXPECT_TRUE(same(
      written<std::int8_t>(
          1, [&](auto on, auto& out) { lw::upper_bound(on, index, lw::by_id(queries, ids), out); }),
      {127}));
}

using MillionTables = in_plain_setting;

TEST_F(MillionTables, TinyOnesRoundAHugeOne) {
  std::vector<std::size_t> sizes(1'000'000);
  for (std::size_t id = 0; id < sizes.size(); ++id) sizes[id] = id % 7 % 4;
  sizes[500'001] = 300'000;
  expect_bounds_by_segment({sizes, 1});
}

void expect_asof_by_id(const many_tables& data) {
  std::vector<int> rows(data.keys.size());
  std::iota(rows.begin(), rows.end(), 1000);
  const auto values = input(rows);
  const auto queries = input(data.queries);
  const auto ids = input(data.ids);
  data.plain_and_indexed([&](const auto& table) {
    for (const asof_rule& rule : asof_rules({INFINITY, 2})) {
      const auto got = written(queries.size(), [&](auto on, auto& out) {
        lw::asof(on, table, lw::by_id(queries, ids), lw::lookup(values, out, -7), rule.options());
      });
      EXPECT_TRUE(same(got, data.expected([&](auto keys, int offset, float query) {
        const std::int64_t match = expected_asof(keys, query, rule);
        return match < 0 ? -7 : 1000 + offset + match;
      }))) << rule;
    }
  });
}

TEST_P(Tables, AsofByIdLooksUpInItsOwnTable) {
  many_tables data(unlike_sizes, 200);
  data.shuffle_queries();
  expect_asof_by_id(data);
}

// The CPU walks through the tables, unless even one query is out of order.
TEST_P(Tables, QueriesInOrderById) {
  many_tables data({70'000, 0, 20, 9, 20'000}, 800);
  data.sort_queries();
  expect_asof_by_id(data);
  data.queries[2'000] = data.queries[500];
  expect_asof_by_id(data);
}

TEST_P(Tables, RowsOfUnlikeRange) {
  const auto keys = input<int>({2, 5, 8, /**/ 50, 100, 150});
  const auto queries = input<int>({10, 100, /**/ 10, 100});
  const auto tables = lw::tables(keys, lw::rows(2, 3));
  const auto asked = lw::by_segment(queries, lw::rows(2, 2));
  const lw::sorted_index index(current_executor(), tables);
  EXPECT_TRUE(same(written(4, [&](auto on, auto& out) { lw::lower_bound(on, tables, asked, out); }),
                   {3, 3, 0, 1}));
  EXPECT_TRUE(same(written(4,
                           [&](auto on, auto& out) {
                             lw::asof(
                                 on, index, asked, out,
                                 {.direction = lw::direction::forward, .global_positions = true});
                           }),
                   {-1, -1, 3, 4}));
  // Past the end of the first table is not the start of the second.
  EXPECT_TRUE(same(
      written(4, [&](auto on,
                     auto& out) { lw::lower_bound(on, index, asked, lw::lookup(keys, out, 0)); }),
      {0, 0, 50, 100}));
}

// Each table's part of an index must fit in the room that its keys give it, at any alignment.
template <class Word>
void expect_parts_to_fit() {
  for (std::size_t keys = 128; keys < std::size_t{1} << 36;
       keys += keys < 200'000 ? 1 : keys / 50) {
    const detail::index_layout<Word> layout(keys);
    ASSERT_LE(layout.bytes() + layout.alignment, keys * layout.bytes_per_key()) << keys;
    ASSERT_LE(layout.bytes_per_key(), 3 * sizeof(Word));
  }
}

TEST(IndexLayout, StaysWithinItsMemoryBound) {
  expect_parts_to_fit<std::uint32_t>();
  expect_parts_to_fit<std::uint64_t>();
}

}  // namespace
}  // namespace lanewise::test
