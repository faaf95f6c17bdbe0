#include <gtest/gtest.h>

#include "harness/test.hpp"

namespace lanewise::test {
namespace {

const setting* active = nullptr;

void check(cudaError_t code) { detail::check_cuda(code, "test harness"); }

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

cudaStream_t stream() { return current_executor().stream; }

}  // namespace

std::vector<setting> settings() {
  return {{.name = "plain"},
          {.name = "captured", .captured = true},
          {.name = "awkward", .awkward = true}};
}

bool enter(const setting& chosen) {
  active = &chosen;
  detail::tiny_tiles = chosen.awkward;
  return has_device();
}

const setting& current_setting() { return *active; }

graph::graph(const std::function<void()>& work) {
  // In this mode any call that would wait for the device fails.
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  const cudaError_t ended = cudaStreamEndCapture(stream(), &nodes_);
  if (failure) {
    cudaGraphDestroy(nodes_);
    std::rethrow_exception(failure);
  }
  check(ended);
  check(cudaGraphInstantiate(&runnable_, nodes_));
}

graph::~graph() {
  cudaGraphExecDestroy(runnable_);
  cudaGraphDestroy(nodes_);
}

std::size_t graph::nodes() const {
  std::size_t count = 0;
  check(cudaGraphGetNodes(nodes_, nullptr, &count));
  return count;
}

void graph::replay() const {
  check(cudaGraphLaunch(runnable_, stream()));
  check(cudaStreamSynchronize(stream()));
}

void run_and_wait(const std::function<void()>& work) {
  if (active->captured) return graph(work).replay();
  work();
  check(cudaStreamSynchronize(stream()));
}

}  // namespace lanewise::test

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const int failed = RUN_ALL_TESTS();
  return failed == 0 && !lanewise::test::has_device() ? skipped : failed;
}
