// The executor and its memory, on a GPU and in the simulator alike.
#include <map>
#include <memory>

#include "harness/test.hpp"

namespace lanewise::test {
namespace {

void check(cudaError_t code) { detail::check_cuda(code, "test harness"); }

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

executor current_executor() {
  static guarded_resource guarded;
  return {stream(), current_setting().awkward ? &guarded : nullptr};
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

}  // namespace lanewise::test
