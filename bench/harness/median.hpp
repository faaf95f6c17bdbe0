// How both back ends repeat a measurement.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

namespace lanewise::bench {

// The median of `measure()` after one warm-up: of five runs, or of more while they are short. A
// GPU peer can take a second where the rest take a millisecond, so past `long_seconds` it is the
// better of two runs.
template <class Measure>
double median_seconds(const Measure& measure,
                      double long_seconds = std::numeric_limits<double>::infinity()) {
  constexpr double enough_seconds = 2e-3;
  const double warm_up = measure();
  std::vector<double> runs;
  for (double spent = 0; runs.size() < 5 || (spent < enough_seconds && runs.size() < 101);) {
    spent += runs.emplace_back(measure());
    if (runs.size() == 1 && std::min(warm_up, spent) > long_seconds)
      return std::min(warm_up, spent);
  }
  std::ranges::sort(runs);
  return runs[runs.size() / 2];
}

}  // namespace lanewise::bench
