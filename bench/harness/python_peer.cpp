#include "harness/python_peer.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace lanewise::bench {

bool has_python(const session& bench) {
  if (bench.python.empty()) {
    [[maybe_unused]] static const int said =
        std::puts("skipped: NumPy and Polars, which need --python");
  }
  return !bench.python.empty();
}

// NOLINTBEGIN(concurrency-mt-unsafe, bugprone-command-processor): one thread, and a fixed command
double time_python(const session& bench, const std::string& setup, const std::string& statement) {
  const std::string program = label("import statistics, timeit, numpy as np, polars as pl\n",
                                    "rng = np.random.default_rng(", bench.seed, ")\n", setup, "\n",
                                    "print(statistics.median(timeit.repeat(lambda: ", statement,
                                    ", number=1, repeat=8)[1:]))");
  // Through the environment, the shell reads neither as anything but text.
  setenv("PEER_PYTHON", bench.python.c_str(), 1);
  setenv("PEER_PROGRAM", program.c_str(), 1);
  FILE* output = popen(R"(POLARS_MAX_THREADS=1 "$PEER_PYTHON" -c "$PEER_PROGRAM")", "r");
  char line[64] = {};
  const bool read = output != nullptr && std::fgets(line, sizeof(line), output) != nullptr;
  if (output == nullptr || pclose(output) != 0 || !read) {
    throw std::runtime_error(bench.python + " could not time " + statement);
  }
  return std::stod(line);
}
// NOLINTEND(concurrency-mt-unsafe, bugprone-command-processor)

}  // namespace lanewise::bench
