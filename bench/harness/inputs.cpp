#include "harness/inputs.hpp"

namespace lanewise::bench {

const char* name_of(spread shape) {
  constexpr std::array names{"uniform",   "normal", "lognormal", "clustered",      "few distinct",
                             "all equal", "sorted", "reversed",  "one far outlier"};
  return names.at(static_cast<size_t>(shape));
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
