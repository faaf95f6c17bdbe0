// The fixture for tests that gain nothing from running in every setting.
//
//   using Scratch = in_plain_setting;
//   TEST_F(Scratch, Example) { ... }
#pragma once

#include <algorithm>

#include "harness/test.hpp"

namespace lanewise::test {

// The usual tiles and no graph; on the CPU, the best SIMD target and several threads.
class in_plain_setting : public testing::Test {
 protected:
  void SetUp() override {
    static const std::vector<setting> all = settings();
    const auto plain = std::ranges::find(all, on_gpu ? "plain" : "three_threads", &setting::name);
    if (!enter(*plain)) GTEST_SKIP() << "no GPU";
  }
};

}  // namespace lanewise::test
