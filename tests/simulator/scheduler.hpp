// Runs a grid on the CPU. One CUDA thread runs at a time, until it has to wait for others, so a
// launch always takes the same course.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace lanewise::simulator {

inline constexpr int multiprocessors = 3;
inline constexpr unsigned char poison = 0xa5;

// The order in which lanes, warps and blocks get their turn.
inline bool falling_order = false;

struct grid {
  unsigned blocks;
  unsigned threads;
  std::size_t shared_bytes;
  std::function<void()> kernel;
};

void run(const grid& launched);

// What the lanes of a warp brought to a collective. It lasts until their next one.
struct gathering {
  std::uint64_t values[32];
  unsigned nonzero;
};

// The rest is for the running CUDA thread. `name` is that of the intrinsic.
const gathering& gather_warp(const char* name, unsigned mask, std::uint64_t value);
int count_in_block(const char* name, bool vote);
void let_all_others_run();
void maybe_let_another_block_run();

}  // namespace lanewise::simulator
