#include "harness/bench.hpp"
#include "harness/median.hpp"

namespace lanewise::bench {

std::string machine_name() {
  static const std::string name = [] {
    cudaDeviceProp device{};
    return std::string(cudaGetDeviceProperties(&device, 0) == cudaSuccess ? device.name : "");
  }();
  return name;
}

// The first event is recorded on an idle stream, so the host's share of a call is counted too.
double time(const std::function<void()>& work, const std::function<void()>& prepare) {
  const auto check = [](cudaError_t code) { detail::check_cuda(code, "timing"); };
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const auto once = [&] {
    prepare();
    check(cudaDeviceSynchronize());
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaGetLastError());
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds / 1e3;
  };
  const double seconds = median_seconds(once, 0.03);
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return seconds;
}

}  // namespace lanewise::bench
