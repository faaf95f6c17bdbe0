// Moving items by index on the CPU.
#pragma once

#include <vector>

#include "lanewise/core/index_checks.hpp"
#include "lanewise/cpu/threads.hpp"
#include "lanewise/permute/moves.hpp"

namespace lanewise::detail {

// Waking a thread takes as long as some ten thousand moves.
inline constexpr size_limit move_grain{size_t{1} << 15, 40};

template <class Move>
void move_items(const cpu& on, size_t count, const Move& shared_move) {
  // About as many misses as a core can have in flight. Within its own cache, it needs no help.
  constexpr size_t ahead = 32;
  constexpr size_limit cached_bytes{size_t{1} << 22, 100};
  const bool prefetches = shared_move.target_bytes() > cached_bytes();
  parallel_for(on, count, move_grain(), [&](size_t begin, size_t end) {
    const Move move = shared_move;  // which the stores cannot change
    size_t i = begin;
    for (; prefetches && i + ahead < end; ++i) {
      __builtin_prefetch(move.target(i + ahead));
      move.write(i, move.read(i));
    }
    for (; i < end; ++i) move.write(i, move.read(i));
  });
}

// Each thread owns a range of the output, and picks its own items out of all the indices.
template <class Move>
void scatter_by_owner(const cpu& on, const Move& move) {
  const size_t count = move.indices.size();
  const size_t owners = lesser(workers_to_fill(on), divide_up(count, move_grain()));
  if (owners <= 1) return move_items(cpu{.threads = 1}, count, move);
  parallel_for(on, move.limit, divide_up(move.limit, owners), [&](size_t low, size_t high) {
    constexpr size_t tile = 256;
    size_t own[tile];
    for (size_t first = 0; first < count; first += tile) {
      size_t found = 0;
      for (size_t i = first, end = lesser(first + tile, count); i < end; ++i) {
        own[found] = i;
        found += static_cast<size_t>(move.indices[i]) - low < high - low ? 1 : 0;
      }
      for (size_t i = 0; i < found; ++i) __builtin_prefetch(move.target(own[i]));
      for (size_t i = 0; i < found; ++i) move.write(own[i], move.read(own[i]));
    }
  });
}

// A permutation's indices have the same sum of hashes as 0 to its size - 1. Others have it by a
// chance of 2^-64, and finding that out takes one streaming pass rather than random writes.
template <class Order>
void check_permutation(const cpu& on, const char* call, const char* name, const Order& order) {
  const auto hash = [](std::uint64_t x) {
    x = (x + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93U;
    return x ^ x >> 32;
  };
  std::uint64_t difference = 0;
  parallel_for(on, order.size(), move_grain(), [&](size_t begin, size_t end) {
    vectorized([&] {
      std::uint64_t sum = 0;
      for (size_t i = begin; i < end; ++i) sum += hash(static_cast<size_t>(order[i])) - hash(i);
      __atomic_fetch_add(&difference, sum, __ATOMIC_RELAXED);
    });
  });
  if (difference == 0) return;

  check_indices(on, call, name, order, order.size());
  std::vector<bool> seen(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const size_t index = lesser(static_cast<size_t>(order[i]), order.size() - 1);
    if (seen[index]) refuse(call, name, "[", i, "] repeats ", index, ", expected each index once");
    seen[index] = true;
  }
}

}  // namespace lanewise::detail
