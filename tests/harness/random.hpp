// Seeded test data, the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/oracle_order.hpp"

namespace lanewise::test {

// Unlike std::mt19937_64 it costs nothing to seed, and tests seed one for each small case.
class random_bits {
 public:
  explicit random_bits(std::uint64_t seed) : state_(seed) {}

  // SplitMix64.
  std::uint64_t operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
  }

  std::uint64_t below(std::uint64_t limit) { return (*this)() % limit; }

 private:
  std::uint64_t state_;
};

// Both ends of the type and their neighbours, and the values round zero. For a float: zeros,
// denormals, ones, the largest numbers, infinities and NaNs, of both signs.
template <class T>
std::vector<T> special_keys() {
  constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
  std::vector<std::uint64_t> magnitudes{0, 1, sign - 2, sign - 1};
  if constexpr (!std::is_integral_v<T>) {
    constexpr std::uint64_t least_normal = std::uint64_t{1} << stored_fraction<T>;
    constexpr std::uint64_t infinity = sign - least_normal;
    magnitudes.insert(magnitudes.end(), {least_normal - 1, least_normal, sign / 2 - least_normal,
                                         infinity - 1, infinity, infinity + 1});
  }
  std::vector<T> keys;
  for (const std::uint64_t magnitude : magnitudes) {
    keys.push_back(from_bits<T>(magnitude));
    keys.push_back(from_bits<T>(magnitude | sign));
  }
  return keys;
}

// Five keys in eight are any bit pattern, two repeat an earlier key, and one is a special value.
template <class T>
std::vector<T> random_keys(std::size_t count, std::uint64_t seed) {
  static const std::vector<T> special = special_keys<T>();
  random_bits random(seed);
  std::vector<T> keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t kind = random.below(8);
    if (kind == 0) {
      keys[i] = special[random.below(special.size())];
    } else if (kind <= 2 && i != 0) {
      keys[i] = keys[random.below(i)];
    } else {
      keys[i] = from_bits<T>(random());
    }
  }
  return keys;
}

// Whole numbers from `low` to `high`, both included, for tests whose arithmetic must not overflow.
template <class T>
std::vector<T> random_between(std::size_t count, std::int64_t low, std::int64_t high,
                              std::uint64_t seed) {
  random_bits random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(low + static_cast<std::int64_t>(random.below(high - low + 1)));
  }
  return values;
}

}  // namespace lanewise::test
