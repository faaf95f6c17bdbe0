// What the tests need of a back end. cpu_machine.cpp, gpu_machine.cu and simulator/machine.cpp each
// provide it, the last two with gpu_memory.cu, and a test program links one of them.
#pragma once

#include <cstddef>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace lanewise::test {

// One way of running a test.
struct setting {
  std::string name;
  // Tiny tiles, poisoned scratch, and arrays that start one item past an aligned address.
  bool awkward = false;
  bool captured = false;
  int threads = 1;
  long long simd_target = 0;

  friend std::ostream& operator<<(std::ostream& out, const setting& s) { return out << s.name; }
};

std::vector<setting> settings();

// Makes `chosen` the setting that the calls below follow. False if it cannot run here.
bool enter(const setting& chosen);
const setting& current_setting();

// The executor's memory. Copies wait until they are done.
void* allocate(std::size_t bytes);
void release(void* memory);
void copy_bytes(void* to, const void* from, std::size_t bytes);
void fill_bytes(void* to, unsigned char value, std::size_t bytes);

// Runs `work` and waits for it. In a captured setting it runs as a CUDA graph.
void run_and_wait(const std::function<void()>& work);

}  // namespace lanewise::test
