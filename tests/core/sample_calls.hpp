// One call for each path through the library, behind one signature. A promise that holds for every
// call is tested by a loop over these, and their kernels are compiled once.
#pragma once

#include <span>

#include "harness/test.hpp"

namespace lanewise::test {

using words = std::vector<unsigned>;

struct sample_call {
  const char* label;
  const char* name;  // this and the next two as error messages spell them
  const char* input_name;
  const char* output_name;
  bool works_in_place;
  double most_scratch;  // out of place, as a multiple of the input's bytes
  void (*start)(const executor& on, std::span<const unsigned> in, std::span<unsigned> out);
  words (*expected)(words in);
  bool takes_any_output_size = false;
};

std::span<const sample_call> sample_calls();

// Enough for every sample to take many tiles, several threads, and scratch if it ever does.
inline constexpr std::size_t many_items = 300'000;

// A sample call with its arrays. They are ready for any stream once a member returns.
class trial {
 public:
  trial(const sample_call& call, std::size_t size);

  // Gives the call another input.
  void refill(std::uint64_t seed);
  void start(const executor& on) const { call_.start(on, in(), out()); }
  [[nodiscard]] testing::AssertionResult is_right() const;

  [[nodiscard]] const words& items() const { return items_; }
  [[nodiscard]] std::span<unsigned> in() const { return {in_.data(), in_.size()}; }
  [[nodiscard]] std::span<unsigned> out() const { return {out_.data(), out_.size()}; }
  [[nodiscard]] bool input_is_whole() const { return in_.read() == items_; }
  [[nodiscard]] bool output_is_untouched() const { return out_.untouched(); }

 private:
  const sample_call& call_;
  words items_;
  words expected_;
  buffer<unsigned> in_;
  buffer<unsigned> out_;
};

}  // namespace lanewise::test
