// The view in the user's own loop, and through it every pairing of key and query types.
#include "search/oracle.hpp"

#ifdef __NVCC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace lanewise::test {
namespace {

LANEWISE_SUITE(View);

static_assert(std::is_trivially_copyable_v<lw::index_view<float>>);

template <class View, class Query>
struct ask_view {
  View view;
  const Query* queries;
  lw::asof_options options;
  std::array<int, 3>* answers;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i) const {
    answers[i] = {static_cast<int>(view.lower_bound(queries[i])),
                  static_cast<int>(view.upper_bound(queries[i])),
                  static_cast<int>(view.asof(queries[i], options))};
  }
};

template <class View, class Query>
std::vector<std::array<int, 3>> answers_of(const View& view, const std::vector<Query>& queries,
                                           const lw::asof_options& options) {
  const auto asked = input(queries);
  return written<std::array<int, 3>>(asked.size(), [&](auto on, auto& out) {
    detail::for_each(on, asked.size(),
                     ask_view<View, Query>{view, asked.data(), options, out.data()});
  });
}

// Values of either type's own making, and each one's nearest in the other type with its neighbours.
template <class To, class From>
std::vector<To> meeting(const std::vector<From>& theirs, std::uint64_t seed) {
  std::vector<To> values = random_keys<To>(100, seed);
  for (const To& special : special_keys<To>()) values.push_back(special);
  if constexpr (std::is_arithmetic_v<To>) {
    using limits = std::numeric_limits<To>;
    for (const From& other : theirs) {
      if (std::isnan(value_of(other))) continue;
      const auto near = static_cast<To>(
          std::clamp<long double>(value_of(other), limits::lowest(), limits::max()));
      for (const int step : {-1, 0, 1}) values.push_back(from_bits<To>(bits_of(near) + step));
    }
  }
  return values;
}

template <class Key, class Query>
void expect_exact() {
  const auto keys = sorted(meeting<Key>(special_keys<Query>(), 1));
  const auto queries = meeting<Query>(keys, 2);
  const lw::sorted_index index(current_executor(), input(keys));
  for (const asof_rule& rule : asof_rules({INFINITY, 0, 1.5, 0x1p64})) {
    const auto expected = for_queries<std::array<int, 3>>(queries, [&](const Query& q) {
      return std::array{static_cast<int>(expected_bound<Key>(keys, q, false)),
                        static_cast<int>(expected_bound<Key>(keys, q, true)),
                        static_cast<int>(expected_asof<Key>(keys, q, rule))};
    });
    EXPECT_TRUE(same(answers_of(index.view(), queries, rule.options()), expected))
        << testing::internal::GetTypeName<std::pair<Key, Query>>() << ", " << rule;
  }
}

template <class Key, class... Queries>
void expect_exact_with() {
  (expect_exact<Key, Queries>(), ...);
}

// Every type is compared as one of these six, so these are all the ways of comparing that there
// are.
template <class... Wide>
void expect_every_pairing_exact() {
  (expect_exact_with<Wide, Wide...>(), ...);
}

TEST_P(View, EveryPairingOfWideTypes) {
  expect_every_pairing_exact<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float,
                             double>();
}

TEST_P(View, NarrowTypes) {
  expect_exact<std::int8_t, std::uint16_t>();
  expect_exact<std::uint8_t, float>();
  expect_exact<std::int16_t, lw::bfloat16>();
  expect_exact<lw::float16, lw::float16>();
  expect_exact<lw::bfloat16, double>();
#ifdef __NVCC__
  expect_exact<__half, std::int32_t>();
  expect_exact<__nv_bfloat16, __half>();
#endif
}

TEST_P(View, ToleranceIsNeverRounded) {
  constexpr std::uint64_t far = (std::uint64_t{1} << 62) + 1;
  const lw::sorted_index index(current_executor(), input<std::uint64_t>({0}));
  EXPECT_EQ(answers_of(index.view(), std::vector{far}, {.tolerance = far})[0][2], 0);
  EXPECT_EQ(answers_of(index.view(), std::vector{far}, {.tolerance = far - 1})[0][2], -1);
  // As a double, this tolerance would round up to the query.
  EXPECT_EQ(answers_of(index.view(), std::vector{0x1p62}, {.tolerance = far - 2})[0][2], -1);
}

struct locate_in_table {
  lw::index_view<double> view;
  const double* queries;
  std::size_t table;
  std::array<double, 2>* places;

  LANEWISE_HOST_DEVICE void operator()(std::size_t i) const {
    const auto [interval, fraction] = view[table].locate(queries[i]);
    places[i] = {static_cast<double>(interval), std::isnan(fraction) ? -1 : fraction};
  }
};

TEST_P(View, Locate) {
  constexpr double no_fraction = -1;
  const auto keys = input<double>({0, 1, 1, 2, 2, /**/ 7, /**/ /**/ 1, 3, NAN, /**/ -INFINITY, 0,
                                   INFINITY, /**/ -1e308, 1e308});
  const lw::sorted_index index(current_executor(),
                               lw::tables(keys, lw::ragged(input<int>({0, 5, 6, 6, 9, 12, 14}))));
  const auto expect = [&](std::size_t table, const std::vector<double>& queries,
                          const std::vector<std::array<double, 2>>& places) {
    const auto asked = input(queries);
    EXPECT_TRUE(same(written<std::array<double, 2>>(
                         asked.size(),
                         [&](auto on, auto& out) {
                           detail::for_each(
                               on, asked.size(),
                               locate_in_table{index.view(), asked.data(), table, out.data()});
                         }),
                     places))
        << "table " << table;
  };
  expect(0, {-1, 0, 0.25, 1, 1.5, 2, 3, NAN},
         {{0, 0}, {0, 0}, {0, 0.25}, {2, 0}, {2, 0.5}, {3, 1}, {3, 1}, {0, no_fraction}});
  expect(1, {6, 7, 8}, {{0, 0}, {0, 0}, {0, 0}});
  expect(2, {1}, {{0, no_fraction}});
  expect(3, {2, 3, INFINITY}, {{0, 0.5}, {0, 1}, {0, 1}});
  expect(4, {-INFINITY, -5, 5, INFINITY}, {{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  expect(5, {0}, {{0, 0.5}});
  expect(6, {1}, {{0, no_fraction}});  // there is no such table
}

TEST_P(View, ACopyOfAnIndexKeepsItAlive) {
  std::optional original(lw::sorted_index(current_executor(), input<int>({1, 2, 3})));
  const lw::sorted_index copy = *original;
  original.reset();
  EXPECT_TRUE(same(answers_of(copy.view(), std::vector{2}, {}), {{1, 2, 1}}));
}

}  // namespace
}  // namespace lanewise::test
