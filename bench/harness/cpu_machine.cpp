#include <chrono>
#include <fstream>
#include <thread>

#include "harness/bench.hpp"
#include "harness/median.hpp"

namespace lanewise::bench {

std::string machine_name() {
  std::string model = "CPU";
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    if (line.starts_with("model name")) model = line.substr(line.find(": ") + 2);
  }
  return label(model, ", ", std::thread::hardware_concurrency(), " cores");
}

double time(const std::function<void()>& work, const std::function<void()>& prepare) {
  return median_seconds([&] {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
}

}  // namespace lanewise::bench
