#include "harness/buffer.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace lanewise::test {
namespace {

constexpr std::size_t guard_bytes = 256;

bool poisoned(const unsigned char* memory, std::size_t bytes) {
  std::vector<unsigned char> copy(bytes);
  if (bytes != 0) copy_bytes(copy.data(), memory, bytes);
  return std::ranges::all_of(copy, [](unsigned char byte) { return byte == raw_buffer::poison; });
}

}  // namespace

raw_buffer::raw_buffer(std::size_t bytes, std::size_t misalignment, bool guarded)
    : front_((guarded ? guard_bytes : 0) + misalignment),
      bytes_(bytes),
      back_(guarded ? guard_bytes : 0),
      memory_(static_cast<unsigned char*>(allocate(front_ + bytes_ + back_))) {
  if (guarded) fill_bytes(memory_, poison, front_ + bytes_ + back_);
}

raw_buffer::~raw_buffer() {
  try {
    if (back_ != 0) {
      EXPECT_TRUE(poisoned(memory_, front_)) << "a write before the start of an array";
      EXPECT_TRUE(poisoned(data() + bytes_, back_)) << "a write past the end of an array";
    }
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
  release(memory_);
}

bool raw_buffer::untouched() const { return poisoned(data(), bytes_); }

}  // namespace lanewise::test
