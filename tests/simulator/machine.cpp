#include <gtest/gtest.h>

#include "harness/test.hpp"

namespace lanewise::test {
namespace {

const setting* active = nullptr;

}  // namespace

std::vector<setting> settings() {
  return {{.name = "plain"}, {.name = "awkward", .awkward = true}};
}

bool enter(const setting& chosen) {
  active = &chosen;
  detail::tiny_tiles = chosen.awkward;
  simulator::falling_order = chosen.awkward;
  return true;
}

const setting& current_setting() { return *active; }
void run_and_wait(const std::function<void()>& work) { work(); }

}  // namespace lanewise::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const std::string filter = GTEST_FLAG_GET(filter);
  GTEST_FLAG_SET(filter, filter + (filter.find('-') == std::string::npos ? "-Huge*" : ":Huge*"));
  std::puts("The kernels run in a simulator on the CPU, not on a GPU. Huge suites are left out.");
  return RUN_ALL_TESTS();
}
