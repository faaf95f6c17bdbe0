// Every call keeps to its stream, and can live in a graph.
#include <list>
#include <thread>

#include "core/sample_calls.hpp"
#include "harness/once.hpp"

namespace lanewise::test {
namespace {

using Streams = in_plain_setting;
using Graphs = in_plain_setting;

// Dawdles for long enough that work which is not ordered behind it would run first.
__global__ void copy_late(const unsigned* from, unsigned* to, std::size_t size) {
  for (int nap = 0; nap < 10; ++nap) __nanosleep(1'000'000);
  for (std::size_t i = threadIdx.x; i < size; i += blockDim.x) to[i] = from[i];
}

TEST_F(Streams, ACallSeesWhatEarlierWorkWrote) {
  const gpu on = current_executor();
  for (const sample_call& call : sample_calls()) {
    trial arrays(call, many_items);
    arrays.start(on);  // loading a kernel for the first time waits for the whole device
    arrays.refill(1);
    const auto late = input(arrays.items());
    fill_bytes(arrays.in().data(), 0, arrays.in().size_bytes());
    copy_late<<<1, 256, 0, on.stream>>>(late.data(), arrays.in().data(), late.size());
    arrays.start(on);
    EXPECT_TRUE(arrays.is_right());
  }
}

TEST_F(Streams, TheDefaultExecutorUsesTheDefaultStream) {
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items);
    arrays.start(gpu{});
    ASSERT_EQ(cudaStreamSynchronize(nullptr), cudaSuccess);
    EXPECT_TRUE(arrays.is_right());
  }
}

// They share the scratch pool, so scratch that is freed too early would be another's.
TEST_F(Streams, SeveralHostThreadsAtOnce) {
  std::list<trial> trials;
  for (const sample_call& call : sample_calls()) {
    for (const std::size_t size : {many_items, many_items / 2}) trials.emplace_back(call, size);
  }
  std::vector<std::thread> callers;
  for (const trial& arrays : trials) {
    callers.emplace_back([&arrays] {
      for (int round = 0; round < 3; ++round) EXPECT_NO_THROW(arrays.start({cudaStreamPerThread}));
      EXPECT_EQ(cudaStreamSynchronize(cudaStreamPerThread), cudaSuccess);
    });
  }
  for (std::thread& caller : callers) caller.join();
  for (const trial& arrays : trials) EXPECT_TRUE(arrays.is_right());
}

TEST_F(Graphs, ReplayOnNewDataAfterALargerCall) {
  const gpu on = current_executor();
  for (const sample_call& call : sample_calls()) {
    trial arrays(call, many_items / 3);
    const graph captured([&] { arrays.start(on); });
    EXPECT_TRUE(arrays.output_is_untouched()) << call.label;
    captured.replay();
    EXPECT_TRUE(arrays.is_right());

    const trial larger(call, many_items);
    larger.start(on);
    EXPECT_TRUE(larger.is_right());
    lw::release_scratch();

    arrays.refill(1);
    captured.replay();
    EXPECT_TRUE(arrays.is_right());
  }
}

// Such an array has an address at once, but no memory until the graph runs.
TEST_F(Graphs, AnArrayMayBeAllocatedInsideTheCapture) {
  const gpu on = current_executor();
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, many_items / 10);
    const std::size_t bytes = arrays.in().size_bytes();
    graph([&] {
      unsigned* copy = nullptr;
      ASSERT_EQ(cudaMallocAsync(&copy, bytes, on.stream), cudaSuccess);
      EXPECT_EQ(
          cudaMemcpyAsync(copy, arrays.in().data(), bytes, cudaMemcpyDeviceToDevice, on.stream),
          cudaSuccess);
      EXPECT_NO_THROW(call.start(on, {copy, arrays.in().size()}, arrays.out()));
      EXPECT_EQ(cudaFreeAsync(copy, on.stream), cudaSuccess);
    }).replay();
    EXPECT_TRUE(arrays.is_right());
  }
}

TEST_F(Graphs, ASmallCallIsOneNode) {
  for (const sample_call& call : sample_calls()) {
    const trial arrays(call, 200);
    EXPECT_EQ(graph([&] { arrays.start(current_executor()); }).nodes(), 1U) << call.label;
  }
}

}  // namespace
}  // namespace lanewise::test
