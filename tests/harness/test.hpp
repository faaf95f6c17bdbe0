// One test body for every executor. Compiled by g++ it runs on the CPU, under each SIMD target and
// on one and three threads; compiled by nvcc it runs on the GPU, plain and captured in a graph.
// The simulator has g++ compile the GPU's side: it defines __CUDACC__, but not __NVCC__.
//
//   LANEWISE_SUITE(Sort);
//
//   TEST_P(Sort, Example) {
//     const auto keys = input<int>({2, 1});
//     const auto out = output<int>(2);
//     run([&](auto on) { lw::sort(on, keys, out); });
//     EXPECT_TRUE(same(out.read(), {1, 2}));
//   }
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <stdexcept>
#include <string>

#include "harness/buffer.hpp"
#include "lanewise/executors.hpp"

namespace lw = lanewise;

namespace lanewise::test {

#ifdef __CUDACC__
using executor = gpu;

// Work captured from the current executor's stream.
class graph {
 public:
  explicit graph(const std::function<void()>& work);
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  ~graph();

  [[nodiscard]] std::size_t nodes() const;
  void replay() const;

 private:
  cudaGraph_t nodes_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};
#else
using executor = cpu;
#endif

inline constexpr bool on_gpu = !std::is_same_v<executor, cpu>;

// For the calls that wait, and so cannot be captured. Every other call goes through `run`.
executor current_executor();

template <class Work>
void run(const Work& work) {
  run_and_wait([&] { work(current_executor()); });
}

// What `work` threw as std::invalid_argument.
template <class Work>
std::string refusal(const Work& work) {
  try {
    work(current_executor());
  } catch (const std::invalid_argument& refused) {
    return refused.what();
  }
  return "nothing was thrown";
}

// Whether two arrays hold the same bits.
template <class T>
testing::AssertionResult same(const std::vector<T>& got, const std::vector<T>& want) {
  if (got.size() != want.size()) {
    return testing::AssertionFailure() << got.size() << " items, expected " << want.size();
  }
  for (std::size_t i = 0; i < got.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): bits are what is compared
    if (std::memcmp(&got[i], &want[i], sizeof(T)) != 0) {
      return testing::AssertionFailure()
             << "item " << i << " of " << got.size() << " is " << testing::PrintToString(got[i])
             << ", expected " << testing::PrintToString(want[i]);
    }
  }
  return testing::AssertionSuccess();
}

class on_every_executor : public testing::TestWithParam<setting> {
 protected:
  void SetUp() override {
    if (!enter(GetParam())) GTEST_SKIP() << "no GPU";
  }
};

}  // namespace lanewise::test

#define LANEWISE_SUITE(name)                      \
  using name = lanewise::test::on_every_executor; \
  INSTANTIATE_TEST_SUITE_P(, name, testing::ValuesIn(settings()), testing::PrintToStringParamName())
