// Where the GPU's scratch comes from, how much is taken, and that it all goes back.
#include <cuda.h>

#include <map>
#include <new>

#include "core/sample_calls.hpp"
#include "harness/once.hpp"

namespace lanewise::test {
namespace {

using Scratch = in_plain_setting;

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

// The bytes that Lanewise's own pool holds. The device's free memory would also show what other
// processes do, so this finds the pool through a block of it.
class pool_gauge {
 public:
  pool_gauge() {
    void* ask = nullptr;
    EXPECT_EQ(
        cudaGetDriverEntryPointByVersion("cuPointerGetAttribute", &ask, 12000, cudaEnableDefault),
        cudaSuccess);
    const detail::device_scratch<char> block(current_executor(), 1);
    const auto address = reinterpret_cast<CUdeviceptr>(block.data());
    EXPECT_EQ(reinterpret_cast<decltype(&cuPointerGetAttribute)>(ask)(
                  &pool_, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, address),
              CUDA_SUCCESS);
  }

  [[nodiscard]] std::uint64_t held() const {
    std::uint64_t bytes = 0;
    EXPECT_EQ(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &bytes),
              cudaSuccess);
    return bytes;
  }

 private:
  cudaMemPool_t pool_ = nullptr;
};

void wait_and_release_scratch() {
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  lw::release_scratch();
}

TEST_F(Scratch, AUsersResourceGivesAllOfItWithinTheBounds) {
  const pool_gauge pool;
  wait_and_release_scratch();
  for (const sample_call& call : sample_calls()) {
    for (const std::size_t size : {std::size_t{1000}, many_items}) {
      const trial arrays(call, size);
      metered_resource resource;
      arrays.start(resource.executor());
      EXPECT_TRUE(arrays.is_right());
      EXPECT_LE(resource.peak(), call.most_scratch * arrays.in().size_bytes()) << call.label;
    }
  }
  EXPECT_EQ(pool.held(), 0U);
}

TEST_F(Scratch, AFailedAllocationLeavesTheArraysAsTheyWere) {
  int failures = 0;
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items);
    const auto out = call.works_in_place ? arrays.in() : arrays.out();
    // Each allocation fails in turn, until the call has all that it asks for.
    for (int granted = 0;; ++granted, ++failures) {
      metered_resource resource(granted);
      try {
        call.start(resource.executor(), arrays.in(), out);
        break;
      } catch (const std::bad_alloc&) {
        ASSERT_TRUE(arrays.input_is_whole() && arrays.output_is_untouched())
            << call.label << ", after " << granted << " allocations";
      }
    }
  }
  EXPECT_GT(failures, 0);
}

TEST_F(Scratch, ThePoolKeepsItUntilReleased) {
  const pool_gauge pool;
  wait_and_release_scratch();
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items);
    arrays.start(current_executor());
    EXPECT_TRUE(arrays.is_right());
  }
  EXPECT_GT(pool.held(), 0U);
  wait_and_release_scratch();
  EXPECT_EQ(pool.held(), 0U);
}

}  // namespace
}  // namespace lanewise::test
