#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstring>
#include <new>

#include "harness/test.hpp"

namespace lanewise::test {
namespace {

constexpr std::align_val_t alignment{256};
const setting* active = nullptr;

}  // namespace

std::vector<setting> settings() {
  std::vector<setting> all{{.name = "one_thread"}, {.name = "three_threads", .threads = 3}};
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    all.push_back({.name = std::string("awkward_") + hwy::TargetName(target),
                   .awkward = true,
                   .threads = all.size() == 2 ? 3 : 1,
                   .simd_target = target});
  }
  return all;
}

bool enter(const setting& chosen) {
  active = &chosen;
  detail::tiny_tiles = chosen.awkward;
  hwy::SetSupportedTargetsForTest(chosen.simd_target);
  return true;
}

const setting& current_setting() { return *active; }
executor current_executor() { return {.threads = active->threads}; }

void* allocate(std::size_t bytes) { return operator new(bytes, alignment); }
void release(void* memory) { operator delete(memory, alignment); }
void copy_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
void fill_bytes(void* to, unsigned char value, std::size_t bytes) { std::memset(to, value, bytes); }
void run_and_wait(const std::function<void()>& work) { work(); }

}  // namespace lanewise::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
