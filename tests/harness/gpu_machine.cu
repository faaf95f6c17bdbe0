#include <gtest/gtest.h>

#include <map>
#include <memory>

#include "harness/test.hpp"

namespace lanewise::test {
namespace {

const setting* active = nullptr;

void check(cudaError_t code) { detail::check_cuda(code, "test harness"); }

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

// Not ordered with the default stream, so work that strays onto that one shows.
cudaStream_t stream() {
  static const cudaStream_t created = [] {
    cudaStream_t fresh = nullptr;
    check(cudaStreamCreateWithFlags(&fresh, cudaStreamNonBlocking));
    return fresh;
  }();
  return created;
}

// Scratch that starts poisoned, between guard zones.
class guarded_resource final : public memory_resource {
 public:
  void* allocate(std::size_t bytes, cudaStream_t /*stream*/) override {
    auto block = std::make_unique<raw_buffer>(bytes, 0, true);
    void* memory = block->data();
    blocks_[memory] = std::move(block);
    return memory;
  }

  void deallocate(void* memory, std::size_t /*bytes*/, cudaStream_t /*stream*/) noexcept override {
    blocks_.erase(memory);
  }

 private:
  std::map<void*, std::unique_ptr<raw_buffer>> blocks_;
};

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

executor current_executor() {
  static guarded_resource guarded;
  return {stream(), active->awkward ? &guarded : nullptr};
}

void* allocate(std::size_t bytes) {
  // Small allocations share a block, which the driver unmaps whenever the last of them is freed.
  // This one stays, so that thousands of small cases do not each map the block again.
  static void* anchor = nullptr;
  if (anchor == nullptr) check(cudaMalloc(&anchor, 1));

  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

void release(void* memory) { cudaFree(memory); }

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  check(cudaStreamSynchronize(stream()));
}

void fill_bytes(void* to, unsigned char value, std::size_t bytes) {
  check(cudaMemsetAsync(to, value, bytes, stream()));
}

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
