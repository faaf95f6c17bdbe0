// How both back ends repeat a measurement.
#pragma once

#include <algorithm>
#include <vector>

namespace lanewise::bench {

// The median of `measure()` after one warm-up: of five runs, or of more while they are short.
template <class Measure>
double median_seconds(const Measure& measure) {
  constexpr double enough_seconds = 2e-3;
  measure();
  std::vector<double> runs;
  for (double spent = 0; runs.size() < 5 || (spent < enough_seconds && runs.size() < 101);) {
    spent += runs.emplace_back(measure());
  }
  std::ranges::sort(runs);
  return runs[runs.size() / 2];
}

}  // namespace lanewise::bench
