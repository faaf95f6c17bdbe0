// Reducers, each with its inputs and a plain statement of its rule, and the check that runs one.
#pragma once

#include <cmath>
#include <functional>
#include <limits>

#include "lanewise/outer.hpp"
#include "outer/oracle.hpp"

namespace lanewise::test {

// x -> scale * x + shift. Applying one after another is associative, and shows any change of order.
struct affine {
  std::uint32_t scale = 1;
  std::uint32_t shift = 0;
};

struct then {
  LANEWISE_HOST_DEVICE affine operator()(affine first, affine second) const {
    return {second.scale * first.scale, second.scale * first.shift + second.shift};
  }
};

struct in_order {
  using item = std::uint32_t;
  using result = affine;
  static constexpr lw::reducer reducer{then{}, affine{}};

  static std::vector<item> items(std::size_t count, std::uint64_t seed) {
    return random_keys<item>(count, seed);
  }
  LANEWISE_HOST_DEVICE affine operator()(item a, item b) const {
    return {(a + 2 * b) | 1, 3 * a ^ b};
  }

  struct tally {
    result value;
    void add(affine term, std::int64_t /*position*/) { value = then{}(value, term); }
  };
};

// Whole numbers that often tie. Some seeds add the two zeros, infinities, or a few NaNs.
template <class T>
std::vector<T> tying_items(std::size_t count, std::uint64_t seed) {
  auto items = random_between<T>(count, 0, seed % 3 == 0 ? 1 : 100, seed);
  if constexpr (std::is_floating_point_v<T>) {
    random_bits random(seed);
    const T special[] = {
        0, -T{0}, INFINITY, -INFINITY, NAN, -NAN, std::numeric_limits<T>::denorm_min()};
    const std::size_t kinds = 1 + seed % std::size(special);
    for (std::size_t i = 0; i < std::min<std::size_t>(count, 4); ++i) {
      items[random.below(count)] = special[random.below(kinds)];
    }
  }
  return items;
}

template <class Reducer, class T, class Result>
struct extreme {
  using item = T;
  using result = Result;
  static constexpr Reducer reducer{};
  static constexpr bool greatest =
      std::is_same_v<Reducer, lw::max> || std::is_same_v<Reducer, lw::argmax>;
  static constexpr bool locates =
      std::is_same_v<Reducer, lw::argmin> || std::is_same_v<Reducer, lw::argmax>;

  static std::vector<T> items(std::size_t count, std::uint64_t seed) {
    return tying_items<T>(count, seed);
  }
  LANEWISE_HOST_DEVICE T operator()(T a, T b) const { return static_cast<T>(a - b); }

  struct tally {
    using limits = std::numeric_limits<T>;
    static constexpr T top = limits::has_infinity ? limits::infinity() : limits::max();
    static constexpr T bottom = limits::has_infinity ? -limits::infinity() : limits::lowest();

    result value = locates ? -1 : greatest ? bottom : top;
    T best{};
    bool any = false;

    void add(T term, std::int64_t position) {
      const bool better_zero = !locates && term == best && std::signbit(term) != greatest;
      if (any && (std::isnan(best) ||
                  !(std::isnan(term) || better_zero || (greatest ? term > best : term < best)))) {
        return;
      }
      any = true;
      best = std::isnan(term) ? limits::quiet_NaN() : term;
      value = locates ? static_cast<result>(position) : static_cast<result>(best);
    }
  };
};

// Small whole numbers, whose sum is exact in any order.
struct float_sum {
  using item = float;
  using result = float;
  static constexpr lw::sum<> reducer{};

  static std::vector<item> items(std::size_t count, std::uint64_t seed) {
    return random_between<item>(count, -9, 9, seed);
  }
  LANEWISE_HOST_DEVICE float operator()(item a, item b) const { return a - 2 * b; }

  struct tally {
    result value = 0;
    void add(float term, std::int64_t /*position*/) { value += term; }
  };
};

// Whether `outer_reduce` follows `Rule` on `shape`, and writes nothing outside the segments.
template <class Rule, class Over, class Form>
testing::AssertionResult reduces(const batch& shape, std::uint64_t seed, bool global = false) {
  constexpr bool over_a = std::is_same_v<Over, over::a_type>;
  constexpr bool over_all = std::is_same_v<Over, over::all_type>;
  const auto left = Rule::items(shape.items().a, seed);
  const auto right = Rule::items(shape.items().b, seed + 21);
  const auto a = input(left);
  const auto b = input(right);
  const auto out = output<typename Rule::result>(over_all ? shape.count()
                                                 : over_a ? b.size()
                                                          : a.size());

  std::vector<typename Rule::tally> tallies(out.size());
  shape.for_each_pair([&](std::size_t s, std::int64_t i, std::int64_t j) {
    const std::int64_t row = i - (global ? 0 : shape.a[s]);
    const std::int64_t column = j - (global ? 0 : shape.b[s]);
    const std::int64_t flat = row * (shape.b[s + 1] - shape.b[s]) + column;
    tallies[over_all ? s
            : over_a ? j
                     : i]
        .add(Rule{}(left[i], right[j]), over_all ? flat
                                        : over_a ? row
                                                 : column);
  });
  auto want = out.read();
  const std::vector<int>& kept = over_a ? shape.b : shape.a;
  const std::size_t end = over_all ? out.size() : kept.back();
  for (std::size_t i = over_all ? 0 : kept.front(); i < end; ++i) want[i] = tallies[i].value;

  Form::give(a, b, shape, [&](const auto& rows, const auto& columns) {
    run([&](auto on) {
      lw::outer_reduce(on, rows, columns, Rule{}, Rule::reducer, Over{}, out, {global});
    });
  });
  return same(out.read(), want) << " for " << shape << ", seed " << seed;
}

using float_argmin = extreme<lw::argmin, float, int>;

}  // namespace lanewise::test
