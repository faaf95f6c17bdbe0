// A user's memory resource that counts, and that can run out.
#pragma once

#include <limits>
#include <map>
#include <new>

#include "harness/test.hpp"

namespace lanewise::test {

// Fails the test unless each block comes back, with its size and on the executor's stream.
class metered_resource final : public memory_resource {
 public:
  explicit metered_resource(int allocations = std::numeric_limits<int>::max())
      : allocations_left_(allocations) {}
  ~metered_resource() override { EXPECT_EQ(in_use_, 0U); }

  [[nodiscard]] gpu executor() { return {current_executor().stream, this}; }
  [[nodiscard]] std::size_t peak() const { return peak_; }

  void* allocate(std::size_t bytes, cudaStream_t stream) override {
    if (allocations_left_-- == 0) throw std::bad_alloc();
    EXPECT_EQ(stream, executor().stream);
    void* memory = nullptr;
    EXPECT_EQ(cudaMallocAsync(&memory, bytes, stream), cudaSuccess);
    sizes_[memory] = bytes;
    in_use_ += bytes;
    peak_ = std::max(peak_, in_use_);
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes, cudaStream_t stream) noexcept override {
    EXPECT_EQ(stream, executor().stream);
    EXPECT_EQ(bytes, sizes_[memory]);
    EXPECT_EQ(cudaFreeAsync(memory, stream), cudaSuccess);
    in_use_ -= bytes;
  }

 private:
  int allocations_left_;
  std::map<void*, std::size_t> sizes_;
  std::size_t in_use_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace lanewise::test
