#include "harness/inputs.hpp"

namespace lanewise::bench {

const char* name_of(spread shape) {
  constexpr std::array names{"uniform",   "normal", "lognormal", "clustered",      "few distinct",
                             "all equal", "sorted", "reversed",  "one far outlier"};
  return names.at(static_cast<size_t>(shape));
}

std::vector<size_t> random_lengths(std::uint64_t seed, size_t longest, bool power_law) {
  std::vector<size_t> lengths(1'000'003);
  for (size_t i = 0; i < lengths.size(); ++i) {
    lengths[i] = power_law ? std::min(static_cast<size_t>(1 / random_unit(seed, i)), longest)
                           : random_bits(seed, i) % (longest + 1);
  }
  return lengths;
}

std::vector<size_t> sweep_sizes(std::uint64_t seed, int count, double low, double high) {
  std::vector<size_t> sizes;
  for (int step = 0; step < count; ++step) {
    const double exponent = (step + random_unit(seed, step)) / count;
    sizes.push_back(static_cast<size_t>(low * std::pow(high / low, exponent)));
  }
  return sizes;
}

}  // namespace lanewise::bench
