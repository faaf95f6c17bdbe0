// Search in plain std:: code, and tables of many shapes to try it on.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "harness/random.hpp"
#include "harness/test.hpp"
#include "lanewise/search.hpp"

namespace lanewise::test {

template <class Key, class Query>
std::int64_t expected_bound(std::span<const Key> table, const Query& query, bool upper) {
  return (upper ? std::upper_bound(table.begin(), table.end(), query, key_less{})
                : std::lower_bound(table.begin(), table.end(), query, key_less{})) -
         table.begin();
}

// Exact between integers; where either is a float, distances are doubles.
template <class Key, class Query>
auto distance_between(const Key& key, const Query& query) {
  if constexpr (std::is_integral_v<Key> && std::is_integral_v<Query>) {
    const auto gap = static_cast<__int128>(key) - static_cast<__int128>(query);
    return gap < 0 ? -gap : gap;
  } else if constexpr (std::is_integral_v<Key> || std::is_integral_v<Query>) {
    return static_cast<double>(std::fabs(value_of(key) - value_of(query)));
  } else {
    const auto a = static_cast<double>(value_of(key));
    const auto b = static_cast<double>(value_of(query));
    return a == b ? 0 : std::fabs(a - b);
  }
}

struct asof_rule {
  lw::direction direction;
  bool exact;
  double tolerance = INFINITY;

  [[nodiscard]] lw::asof_options options() const {
    return {.direction = direction, .tolerance = tolerance, .allow_exact_matches = exact};
  }

  friend std::ostream& operator<<(std::ostream& out, const asof_rule& rule) {
    return out << "direction " << static_cast<int>(rule.direction) << ", exact " << rule.exact
               << ", tolerance " << rule.tolerance;
  }
};

// Every direction, with and without exact matches, at each tolerance.
inline std::vector<asof_rule> asof_rules(const std::vector<double>& tolerances) {
  std::vector<asof_rule> rules;
  for (const auto way : {direction::backward, direction::forward, direction::nearest}) {
    for (const bool exact : {true, false}) {
      for (const double tolerance : tolerances) rules.push_back({way, exact, tolerance});
    }
  }
  return rules;
}

template <class Key, class Query>
std::int64_t expected_asof(std::span<const Key> table, const Query& query, const asof_rule& rule) {
  const auto matches = [&](std::int64_t at) {
    return at >= 0 && at < std::ssize(table) && !std::isnan(value_of(table[at])) &&
           !std::isnan(value_of(query)) &&
           static_cast<long double>(distance_between(table[at], query)) <= rule.tolerance;
  };
  const std::int64_t back = expected_bound(table, query, rule.exact) - 1;
  const std::int64_t forth = expected_bound(table, query, !rule.exact);
  const bool has_back = rule.direction != direction::forward && matches(back);
  const bool has_forth = rule.direction != direction::backward && matches(forth);
  if (has_back && has_forth) {
    return distance_between(table[forth], query) < distance_between(table[back], query) ? forth
                                                                                        : back;
  }
  return has_back ? back : (has_forth ? forth : -1);
}

// `answer(query)` for each query.
template <class Result = int, class Query, class Answer>
std::vector<Result> for_queries(const std::vector<Query>& queries, const Answer& answer) {
  std::vector<Result> answers;
  answers.reserve(queries.size());
  for (const Query& query : queries) answers.push_back(static_cast<Result>(answer(query)));
  return answers;
}

template <class Key>
std::vector<Key> sorted(std::vector<Key> keys) {
  const auto nans =
      std::ranges::partition(keys, [](const Key& k) { return !std::isnan(value_of(k)); });
  if constexpr (std::is_arithmetic_v<Key>) {
    std::sort(keys.begin(), nans.begin());
  } else {
    std::sort(keys.begin(), nans.begin(), key_less{});
  }
  return keys;
}

// Between them these take both kinds of model, and crowd buckets in every way.
enum class shape : std::uint8_t {
  any_bits,
  even,
  clusters,
  crowds,
  runs,
  few_keys,
  one_key,
  outliers
};

inline constexpr std::array all_shapes{shape::any_bits, shape::even,    shape::clusters,
                                       shape::crowds,   shape::runs,    shape::few_keys,
                                       shape::one_key,  shape::outliers};

template <class Key>
std::vector<Key> table_of(shape kind, std::size_t count, std::uint64_t seed) {
  if (kind == shape::any_bits) return sorted(random_keys<Key>(count, seed));
  random_bits random(seed);
  const auto place = [&](std::size_t places) {
    return random_bits(random.below(places))() % (1 << 23);
  };
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    std::uint64_t value = 0;
    switch (kind) {
      case shape::clusters: value = place(5) + random.below(500); break;
      case shape::crowds: value = place(count / 40 + 1) + random.below(30); break;
      case shape::runs: value = place(count / 25 + 1); break;
      case shape::few_keys: value = random.below(3); break;
      case shape::one_key: break;
      default: value = random.below(1 << 23);
    }
    key =
        static_cast<Key>(static_cast<std::int64_t>(value) - (std::is_signed_v<Key> ? 1 << 22 : 0));
  }
  if (kind == shape::outliers && count > 1) {
    keys[0] = std::numeric_limits<Key>::lowest();
    keys[1] = std::numeric_limits<Key>::max();
  }
  return sorted(keys);
}

// The table's ends, keys from all over it, their neighbours on both sides, and any bits at all.
template <class Key>
std::vector<Key> queries_for(const std::vector<Key>& table, std::size_t count, std::uint64_t seed) {
  std::vector<Key> queries = random_keys<Key>(count, ~seed);
  random_bits random(seed);
  for (std::size_t i = count / 5; i < count && !table.empty(); ++i) {
    const std::size_t at = i + 6 < count ? random.below(table.size()) : i % 2 * (table.size() - 1);
    queries[i] = from_bits<Key>(bits_of(table[at]) + i % 3 - 1);
  }
  return queries;
}

// Calls `check(table)` with the keys as a plain array and as an index.
template <class Key, class Check>
void plain_and_indexed(const std::vector<Key>& keys, const Check& check) {
  const auto table = input(keys);
  {
    SCOPED_TRACE("plain table");
    check(table);
  }
  SCOPED_TRACE("sorted_index");
  check(lw::sorted_index(current_executor(), table));
}

// What `call(on, out)` writes to an output of `count` items.
template <class Result = int, class Call>
std::vector<Result> written(std::size_t count, const Call& call) {
  const auto out = output<Result>(count);
  run([&](auto on) { call(on, out); });
  return out.read();
}

}  // namespace lanewise::test
