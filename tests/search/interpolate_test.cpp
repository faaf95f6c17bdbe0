// interpolate.
#include <numeric>

#include "search/oracle.hpp"

namespace lanewise::test {
namespace {

LANEWISE_SUITE(Interpolate);

constexpr double inf = INFINITY;
constexpr double nan = NAN;
constexpr std::array all_laws{law::linear, law::histogram, law::log_x, law::log_y, law::log_log};

template <class Real>
testing::AssertionResult near(const std::vector<Real>& got, const std::vector<Real>& want) {
  constexpr Real tolerance = 64 * std::numeric_limits<Real>::epsilon();
  for (std::size_t i = 0; i < want.size(); ++i) {
    const bool close =
        std::isfinite(want[i]) && std::fabs(got.at(i) - want[i]) <= tolerance * std::fabs(want[i]);
    if (!close && got.at(i) != want[i] && !(std::isnan(got[i]) && std::isnan(want[i]))) {
      return testing::AssertionFailure()
             << "item " << i << " is " << got[i] << ", expected " << want[i];
    }
  }
  return testing::AssertionSuccess();
}

template <class Key = double, class Real = double>
void expect_values(const std::vector<std::type_identity_t<Key>>& x,
                   const std::vector<std::type_identity_t<Real>>& y,
                   const std::vector<std::type_identity_t<Key>>& at,
                   const lw::interpolate_options& options,
                   const std::vector<std::type_identity_t<Real>>& expected) {
  const auto values = input(y);
  const auto queries = input(at);
  plain_and_indexed(x, [&](const auto& table) {
    EXPECT_TRUE(near(written<Real>(expected.size(),
                                   [&](auto on, auto& out) {
                                     lw::interpolate(on, table, values, queries, out, options);
                                   }),
                     expected))
        << "law " << static_cast<int>(options.law);
  });
}

TEST_P(Interpolate, AJumpInATable) {
  expect_values({0, 1, 1, 2}, {0, 10, 20, 30}, {0.5, 1, 1.5}, {}, {5, 20, 25});
}

TEST_P(Interpolate, InfinitiesBesideAKnot) {
  expect_values({1, 2, 3}, {1, 2, inf}, {2, 2.5, 3}, {}, {2, inf, inf});
  expect_values({1, 2, 3, 4}, {inf, inf, 2, nan}, {1.5, 2.5, 3, 3.5}, {}, {inf, inf, 2, nan});
  expect_values({-inf, 0, inf}, {1, 2, 3}, {-inf, -5, 5, inf}, {}, {1, 2, 2, 3});
}

TEST_P(Interpolate, NothingOverflowsOnTheWay) {
  expect_values({-1e308, 1e308}, {-1.5e308, 1.5e308}, {5e307}, {}, {7.5e307});
  expect_values<float, float>({-3e38F, 3e38F}, {-3e38F, 3e38F}, {1.5e38F}, {}, {1.5e38F});
  expect_values({1e-300, 1e300}, {1, 3}, {1}, {.law = law::log_x}, {2});
  expect_values<float, float>({0, 16}, {0x1p-120F, 0x1p40F}, {13}, {.law = law::log_y}, {0x1p10F});
}

TEST_P(Interpolate, ASmallValueBesideALargeOneStaysAccurate) {
  expect_values<float, float>({0, 1}, {0x1p20F, 0.01F}, {1 - 0x1p-24F}, {}, {0.0725F});
}

TEST_P(Interpolate, IntegerKnotsAreSubtractedExactly) {
  constexpr std::int64_t far = std::int64_t{1} << 62;
  expect_values<std::int64_t>({0, 10}, {0, 1}, {5}, {}, {0.5});
  expect_values<std::int64_t>({far, far + 4}, {0, 1}, {far + 1}, {}, {0.25});
  expect_values<std::int64_t>({INT64_MIN, INT64_MAX}, {0, 1}, {0, INT64_MAX}, {.right = 7},
                              {0.5, 1});
}

TEST_P(Interpolate, TheFiveLaws) {
  const std::array expected{6.0, 1.0, 8.5, std::cbrt(16.0), 4.0};
  for (std::size_t i = 0; i < all_laws.size(); ++i) {
    expect_values({1, 4}, {1, 16}, {1, 2, 4}, {.law = all_laws.at(i)}, {1, expected.at(i), 16});
  }
}

TEST_P(Interpolate, LinearWhereALogarithmHasNoMeaning) {
  expect_values({0, 4}, {1, 9}, {1}, {.law = law::log_x}, {3});
  expect_values({1, 5}, {0, 8}, {2}, {.law = law::log_y}, {2});
  expect_values({-1, 1, 5}, {3, 1, -7}, {0, 2}, {.law = law::log_log}, {2, -1});
}

TEST_P(Interpolate, OutsideTheTable) {
  const std::vector<double> x{1, 2, 4, nan};
  const std::vector<double> y{10, 20, 30, 99};
  const std::vector<double> at{0, 1, 4, 6, nan};
  expect_values(x, y, at, {}, {10, 10, 30, 30, nan});
  expect_values(x, y, at, {.left = -1, .right = nan}, {-1, 10, 30, nan, nan});
  expect_values(x, y, at, {.extrapolate = true}, {0, 10, 30, 40, nan});
  expect_values(x, y, at, {.left = -1, .extrapolate = true}, {-1, 10, 30, 40, nan});
  expect_values(x, y, at, {.law = law::histogram, .extrapolate = true}, {10, 10, 30, 30, nan});
  expect_values({1, 2}, {1, 4}, {0.5, 4}, {.law = law::log_log, .extrapolate = true}, {0.25, 16});
}

// The values rise by 2 in the first interval, by 3 in the last and by 1 between, and every batch of
// queries mixes both sides with the ends and the inside.
TEST_P(Interpolate, OutsideInEveryForm) {
  for (const int size : {3, 300, 60'000, 66'000}) {
    const auto last = static_cast<float>(size - 1);
    std::vector<float> x(size);
    std::iota(x.begin(), x.end(), 0.0F);
    std::vector<float> y = x;
    y.front() = -1;
    y.back() = last + 2;
    const auto expect = [&](const lw::interpolate_options& options, float left, float right) {
      std::vector<float> at;
      std::vector<float> expected;
      while (at.size() < 300) {
        at.insert(at.end(), {-2, 0, 0.5, last, last + 2});
        expected.insert(expected.end(), {left, -1, 0, last + 2, right});
      }
      expect_values<float, float>(x, y, at, options, expected);
    };
    expect({}, -1, last + 2);
    expect({.left = 7, .right = 8}, 7, 8);
    expect({.extrapolate = true}, -5, last + 8);
    expect({.left = 7, .extrapolate = true}, 7, last + 8);
    expect({.right = 8, .extrapolate = true}, -5, 8);
  }
}

TEST_P(Interpolate, EndsWithoutASlope) {
  expect_values({1}, {5}, {0, 1, 2}, {.extrapolate = true}, {5, 5, 5});
  expect_values({1, 1, 2, 2}, {1, 2, 3, 4}, {0, 1, 2, 3}, {.extrapolate = true}, {1, 2, 4, 4});
  expect_values({nan}, {5}, {1}, {.left = 0, .right = 0}, {nan});
}

// One query and one column, in long double.
template <class Real>
Real expected_value(const std::vector<Real>& x, const std::vector<Real>& y, std::size_t columns,
                    std::size_t column, Real query, law rule) {
  if (std::isnan(query)) return query;
  const auto above = static_cast<std::size_t>(expected_bound<Real>(x, query, true));
  const std::size_t at = std::max<std::size_t>(above, 1) - 1;
  const long double y0 = y[at * columns + column];
  if (above == 0 || above == x.size() || rule == law::histogram) return static_cast<Real>(y0);
  const long double y1 = y[above * columns + column];
  const long double x0 = x[at];
  const bool log_x = (rule == law::log_x || rule == law::log_log) && x0 > 0;
  const long double t = log_x ? std::log1p((query - x0) / x0) / std::log1p((x[above] - x0) / x0)
                              : (query - x0) / (x[above] - x0);
  const bool log_y = rule == law::log_y || (rule == law::log_log && log_x);
  return static_cast<Real>(log_y ? y0 * std::pow(y1 / y0, t) : y0 + t * (y1 - y0));
}

template <class Real>
void expect_as_oracle(shape kind, std::size_t size, std::size_t columns) {
  SCOPED_TRACE(testing::Message() << size << " keys of shape " << static_cast<int>(kind));
  const auto x = table_of<Real>(kind, size, size);
  const auto y = random_between<Real>(size * columns, 100, 900, size);
  auto at = queries_for(x, 200, size);
  for (std::size_t i = 0; i < 100; ++i)
    at[i] = x[i * 31 % size] + static_cast<Real>(0.37) * static_cast<Real>(i);
  for (const law rule : all_laws) {
    std::vector<Real> expected(at.size() * columns);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] = expected_value(x, y, columns, i % columns, at[i / columns], rule);
    }
    expect_values<Real, Real>(x, y, at, {.law = rule, .columns = columns}, expected);
  }
}

TEST_P(Interpolate, EveryLawInEveryForm) {
  for (const shape kind : {shape::even, shape::crowds}) {
    for (const std::size_t size : {2, 300, 60'000, 66'000}) {
      expect_as_oracle<float>(kind, size, 1);
      expect_as_oracle<double>(kind, size, 1);
      expect_as_oracle<double>(kind, size, 3);
    }
  }
}

// From a denormal width to nearly the largest. A GPU divides by most of them in a way of its own.
template <class Real>
void expect_every_width() {
  using limits = std::numeric_limits<Real>;
  std::vector<Real> x{0};
  std::vector<Real> y{1};
  std::vector<Real> at;
  std::vector<Real> expected;
  for (int power = limits::min_exponent - 8; power < limits::max_exponent; ++power) {
    const Real low = x.back();
    x.push_back(std::ldexp(static_cast<Real>(1.7 + power % 7 / 32.0), power));
    y.push_back(y.back() == 1 ? 3 : 1);
    at.push_back(low + (x.back() - low) / 3);
    expected.push_back(expected_value(x, y, 1, 0, at.back(), law::linear));
  }
  expect_values<Real, Real>(x, y, at, {}, expected);
}

TEST_P(Interpolate, IntervalsOfEveryWidth) {
  expect_every_width<float>();
  expect_every_width<double>();
}

// A block has room for some of the values. Every interval is asked for, so also the one whose ends
// lie in two memories, and every knot.
TEST_P(Interpolate, ValuesThatArePartlyStaged) {
  constexpr std::size_t size = 35'000;
  const auto y = random_between<float>(size, 100, 900, size);
  std::vector<float> x(size);
  std::vector<float> at(2 * size);
  std::vector<float> expected(at.size());
  for (std::size_t i = 0; i < size; ++i) x[i] = static_cast<float>(i);
  for (std::size_t i = 0; i < at.size(); ++i) {
    at[i] = static_cast<float>(i) / 2;
    expected[i] = expected_value(x, y, 1, 0, at[i], law::linear);
  }
  expect_values<float, float>(x, y, at, {}, expected);
}

TEST_P(Interpolate, ManyTablesOfWhichOneIsEmpty) {
  const auto x = input<float>({0, 2, /**/ /**/ 10, 20});
  const auto y = input<int>({0, 100, 4, 300, /**/ /**/ 1, 2, 3, 6});
  const auto offsets = input<std::int64_t>({0, 2, 2, 4});
  const auto at = input<float>({15, 1, 1, 5});
  const auto ids = input<std::uint8_t>({2, 1, 0, 0});
  const auto got = written<double>(8, [&](auto on, auto& out) {
    lw::interpolate(on, lw::tables(x, lw::ragged(offsets)), y, lw::by_id(at, ids), out,
                    {.columns = 2});
  });
  EXPECT_TRUE(near(got, {2, 4, nan, nan, 2, 200, 4, 300}));
}

}  // namespace
}  // namespace lanewise::test
