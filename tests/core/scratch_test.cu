// Lanewise's own pool of GPU scratch.
#include <cuda.h>

#include "core/metered_resource.hpp"
#include "core/sample_calls.hpp"
#include "harness/once.hpp"

namespace lanewise::test {
namespace {

using ScratchPool = in_plain_setting;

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

TEST_F(ScratchPool, IsLeftAloneByAUsersResource) {
  const pool_gauge pool;
  wait_and_release_scratch();
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items);
    metered_resource resource;
    arrays.start(resource.executor());
    EXPECT_TRUE(arrays.is_right());
  }
  EXPECT_EQ(pool.held(), 0U);
}

TEST_F(ScratchPool, ThePoolKeepsItUntilReleased) {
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
