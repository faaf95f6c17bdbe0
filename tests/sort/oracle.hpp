// What a keys-only sort must return.
#pragma once

#include <algorithm>
#include <tuple>

#include "harness/oracle_order.hpp"
#include "harness/test.hpp"

namespace lanewise::test {

struct shape {
  std::size_t rows;
  std::size_t length;

  [[nodiscard]] std::size_t size() const { return rows * length; }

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

// The contract fixes the order of the NaNs without naming it. So here they may come in any order,
// as long as each is kept, bit for bit, at the end of its row.
inline testing::AssertionResult is_sort_of(std::vector<any_key> got, std::vector<any_key> want,
                                           std::size_t length, bool descending) {
  const auto by_bits = [](const any_key& a, const any_key& b) { return a.bits < b.bits; };
  const auto by_value = [](const any_key& a, const any_key& b) {
    return a.value != b.value ? a.value < b.value : a.bits > b.bits;  // -0.0 has the greater bits
  };
  for (std::size_t first = 0; first < want.size(); first += length) {
    any_key* row = want.data() + first;
    any_key* nans = std::partition(row, row + length, std::mem_fn(&any_key::is_number));
    std::sort(row, nans, by_value);
    if (descending) std::reverse(row, nans);
    std::sort(nans, row + length, by_bits);
    std::sort(got.data() + first + (nans - row), got.data() + first + length, by_bits);
  }
  for (std::size_t i = 0; i < want.size(); ++i) {
    if (got[i].bits != want[i].bits) {
      return testing::AssertionFailure()
             << shape{want.size() / length, length} << (descending ? ", descending" : "")
             << ": item " << i % length << " of row " << i / length << " is " << got[i].value
             << " (bits " << got[i].bits << "), expected " << want[i].value << " (bits "
             << want[i].bits << ")";
    }
  }
  return testing::AssertionSuccess();
}

// Whether `got` is `keys` with each row of `length` sorted.
template <class Key>
testing::AssertionResult is_sort_of(const std::vector<Key>& got, const std::vector<Key>& keys,
                                    std::size_t length, bool descending = false) {
  return is_sort_of(any_keys(got), any_keys(keys), length, descending);
}

}  // namespace lanewise::test
