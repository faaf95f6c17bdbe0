// The maps from keys to words: every pattern of 8 and 16 bits, and a sample of the wider ones.
#ifndef __CUDACC__

#include "lanewise/core/key_order.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/random.hpp"

namespace lanewise::test {
namespace {

// In the oracle's order. Checking neighbours in it then checks every pair.
template <class Key>
std::vector<Key> rising_keys() {
  std::vector<Key> keys = random_keys<Key>(1 << 16, 1);
  if constexpr (sizeof(Key) <= 2) {
    for (std::size_t bits = 0; bits < keys.size(); ++bits) keys[bits] = from_bits<Key>(bits);
  }
  std::ranges::sort(keys, key_less{});
  return keys;
}

struct key_words {
  long double value;
  std::uint64_t ascending;
  std::uint64_t descending;
  std::uint64_t tie;
  bool decodes;
};

template <class Key>
std::vector<key_words> words_of() {
  const detail::sort_order<Key> up(false);
  const detail::sort_order<Key> down(true);
  std::vector<key_words> all;
  for (const Key& key : rising_keys<Key>()) {
    const long double value = value_of(key);
    const auto ties = [&](long double other) {
      return !key_less{}(value, other) && !key_less{}(other, value);
    };
    const bool decodes = bits_of(up.decode(up.encode(key))) == bits_of(key) &&
                         bits_of(down.decode(down.encode(key))) == bits_of(key) &&
                         ties(detail::key_of_tie_word<Key>(detail::tie_word(key))) &&
                         ties(detail::widen(key)) && detail::is_nan(key) == std::isnan(value);
    all.push_back({value, up.encode(key), down.encode(key), detail::tie_word(key), decodes});
  }
  return all;
}

struct key_type {
  const char* name;
  std::vector<key_words> (*words)();

  friend std::ostream& operator<<(std::ostream& out, const key_type& t) { return out << t.name; }
};

const key_type key_types[] = {
    {"int8", words_of<std::int8_t>},   {"uint8", words_of<std::uint8_t>},
    {"int16", words_of<std::int16_t>}, {"uint16", words_of<std::uint16_t>},
    {"int32", words_of<std::int32_t>}, {"uint32", words_of<std::uint32_t>},
    {"int64", words_of<std::int64_t>}, {"uint64", words_of<std::uint64_t>},
    {"float", words_of<float>},        {"double", words_of<double>},
    {"float16", words_of<float16>},    {"bfloat16", words_of<bfloat16>}};

using KeyOrder = testing::TestWithParam<key_type>;
INSTANTIATE_TEST_SUITE_P(, KeyOrder, testing::ValuesIn(key_types),
                         testing::PrintToStringParamName());

TEST_P(KeyOrder, WordsGiveTheirKeysBack) {
  for (const key_words& key : GetParam().words()) ASSERT_TRUE(key.decodes) << key.value;
}

TEST_P(KeyOrder, TieWordsRiseAndTieAsTheKeysDo) {
  const auto keys = GetParam().words();
  for (std::size_t i = 1; i < keys.size(); ++i) {
    ASSERT_LE(keys[i - 1].tie, keys[i].tie) << keys[i].value;
    ASSERT_EQ(keys[i - 1].tie < keys[i].tie, key_less{}(keys[i - 1].value, keys[i].value))
        << keys[i].value;
  }
}

TEST_P(KeyOrder, SortWordsPutNumbersInOrderAndNaNsLast) {
  for (const bool descending : {false, true}) {
    auto keys = GetParam().words();
    std::ranges::sort(keys, {}, descending ? &key_words::descending : &key_words::ascending);
    for (std::size_t i = 1; i < keys.size(); ++i) {
      // Negated, a descent is an ascent that still ends in the NaNs.
      const long double a = descending ? -keys[i - 1].value : keys[i - 1].value;
      const long double b = descending ? -keys[i].value : keys[i].value;
      ASSERT_FALSE(key_less{}(b, a)) << a << " before " << b;
      ASSERT_FALSE(a == b && std::signbit(b) && !std::signbit(a)) << "the zeros are swapped";
    }
  }
}

}  // namespace
}  // namespace lanewise::test

#endif
