// Peers that are called from Python, on one thread. Their inputs are drawn like ours, and our
// output is checked against std:: code instead of theirs.
#pragma once

#include <string>

#include "harness/bench.hpp"

namespace lanewise::bench {

// Without --python, says once that these cases are skipped.
bool has_python(const session& bench);

// What `program` prints. It has `np`, `pl`, the generator `rng`, and the data folder as `data`.
std::string run_python(const session& bench, const std::string& program);

// The median time of `statement`, after `setup`.
double time_python(const session& bench, const std::string& setup, const std::string& statement);

// The setup that makes `a` rows of uniform float32.
inline std::string numpy_rows(size_t rows, size_t length) {
  return label("a = rng.random((", rows, ", ", length, "), np.float32)");
}

}  // namespace lanewise::bench
