// What a sort must return.
#pragma once

#include <algorithm>
#include <numeric>

#include "harness/oracle_order.hpp"
#include "harness/test.hpp"

namespace lanewise::test {

using offset_list = std::vector<std::int64_t>;

struct shape {
  std::size_t rows;
  std::size_t length;

  [[nodiscard]] std::size_t size() const { return rows * length; }

  [[nodiscard]] offset_list offsets() const {
    offset_list starts(length == 0 ? 1 : rows + 1);
    for (std::size_t row = 0; row < starts.size(); ++row) starts[row] = std::int64_t(row * length);
    return starts;
  }

  friend std::ostream& operator<<(std::ostream& out, const shape& s) {
    return out << s.rows << " rows of " << s.length;
  }
};

// A key of any type, so that the oracle is compiled once.
struct any_key {
  long double value;
  std::uint64_t bits;

  [[nodiscard]] bool is_number() const { return !std::isnan(value); }
};

template <class Key>
std::vector<any_key> any_keys(const std::vector<Key>& keys) {
  std::vector<any_key> converted(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i)
    converted[i] = {value_of(keys[i]), bits_of(keys[i])};
  return converted;
}

inline testing::AssertionResult failure_at(std::size_t position, const offset_list& offsets,
                                           bool descending) {
  const auto after = std::ranges::upper_bound(offsets, std::int64_t(position));
  auto failure = testing::AssertionFailure()
                 << (descending ? "descending, " : "") << "item " << position;
  if (after == offsets.begin() || after == offsets.end()) return failure << ", in no segment,";
  return failure << " (" << position - after[-1] << " of " << after[0] - after[-1] << " in segment "
                 << after - offsets.begin() - 1 << " of " << offsets.size() - 1 << ")";
}

// The contract fixes the order of the NaNs without naming it. So here they may come in any order,
// as long as each is kept, bit for bit, at the end of its segment.
inline testing::AssertionResult is_sort_of(std::vector<any_key> got, std::vector<any_key> want,
                                           const offset_list& offsets, bool descending) {
  const auto by_bits = [](const any_key& a, const any_key& b) { return a.bits < b.bits; };
  const auto by_value = [](const any_key& a, const any_key& b) {
    return a.value != b.value ? a.value < b.value : a.bits > b.bits;  // -0.0 has the greater bits
  };
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    any_key* begin = want.data() + offsets[s];
    any_key* end = want.data() + offsets[s + 1];
    any_key* nans = std::partition(begin, end, std::mem_fn(&any_key::is_number));
    std::sort(begin, nans, by_value);
    if (descending) std::reverse(begin, nans);
    std::sort(nans, end, by_bits);
    std::sort(got.data() + (nans - want.data()), got.data() + offsets[s + 1], by_bits);
  }
  for (std::size_t i = 0; i < want.size(); ++i) {
    if (got[i].bits != want[i].bits) {
      return failure_at(i, offsets, descending)
             << " is " << got[i].value << " (bits " << got[i].bits << "), expected "
             << want[i].value << " (bits " << want[i].bits << ")";
    }
  }
  return testing::AssertionSuccess();
}

// Whether `got` is `keys` with each segment sorted.
template <class Key>
testing::AssertionResult is_sort_of(const std::vector<Key>& got, const std::vector<Key>& keys,
                                    const offset_list& offsets, bool descending = false) {
  return is_sort_of(any_keys(got), any_keys(keys), offsets, descending);
}

template <class Key>
testing::AssertionResult is_sort_of(const std::vector<Key>& got, const std::vector<Key>& keys,
                                    std::size_t length, bool descending = false) {
  const shape size{keys.size() / std::max<std::size_t>(length, 1), length};
  return is_sort_of(got, keys, size.offsets(), descending);
}

// For each place after a stable sort of each segment, the position in the array of its key.
inline std::vector<std::int64_t> stable_order(const std::vector<any_key>& keys,
                                              const offset_list& offsets, bool descending) {
  std::vector<std::int64_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const auto comes_first = [&](std::int64_t a, std::int64_t b) {
    if (!keys[b].is_number()) return keys[a].is_number();
    return descending ? keys[a].value > keys[b].value : keys[a].value < keys[b].value;
  };
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::stable_sort(order.begin() + offsets[s], order.begin() + offsets[s + 1], comes_first);
  }
  return order;
}

template <class Item>
std::vector<Item> in_order(const std::vector<Item>& items, const std::vector<std::int64_t>& order) {
  std::vector<Item> moved(order.size());
  std::ranges::transform(order, moved.begin(), [&](std::int64_t from) { return items[from]; });
  return moved;
}

// Whether `sorted` and `positions` are the stable sort of each segment, positions being local.
template <class Key>
testing::AssertionResult is_argsort_of(const std::vector<Key>& sorted,
                                       const std::vector<int>& positions,
                                       const std::vector<Key>& keys, const offset_list& offsets,
                                       bool descending) {
  const auto order = stable_order(any_keys(keys), offsets, descending);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (std::int64_t i = offsets[s]; i < offsets[s + 1]; ++i) {
      if (positions[i] != order[i] - offsets[s] || bits_of(sorted[i]) != bits_of(keys[order[i]])) {
        return failure_at(i, offsets, descending)
               << " has the bits " << bits_of(sorted[i]) << " from " << positions[i]
               << ", expected " << bits_of(keys[order[i]]) << " from " << order[i] - offsets[s];
      }
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace lanewise::test
