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
std::string run_python(const session& bench, const std::string& program) {
  const std::string whole =
      label("import sys, statistics, timeit, numpy as np, polars as pl\n",
            "data, rng = sys.argv[1], np.random.default_rng(", bench.seed, ")\n", program);
  // Through the environment, the shell reads none of these as anything but text.
  setenv("PEER_PYTHON", bench.python.c_str(), 1);
  setenv("PEER_PROGRAM", whole.c_str(), 1);
  setenv("PEER_DATA", bench.data_folder.c_str(), 1);
  FILE* pipe = popen(R"(POLARS_MAX_THREADS=1 "$PEER_PYTHON" -c "$PEER_PROGRAM" "$PEER_DATA")", "r");
  std::string printed;
  for (int next = 0; pipe != nullptr && (next = std::fgetc(pipe)) != EOF;)
    printed += static_cast<char>(next);
  if (pipe == nullptr || pclose(pipe) != 0)
    throw std::runtime_error(bench.python + " could not run: " + program);
  return printed;
}
// NOLINTEND(concurrency-mt-unsafe, bugprone-command-processor)

double time_python(const session& bench, const std::string& setup, const std::string& statement) {
  return std::stod(
      run_python(bench, label(setup, "\nprint(statistics.median(timeit.repeat(lambda: ", statement,
                              ", number=1, repeat=8)[1:]))")));
}

}  // namespace lanewise::bench
