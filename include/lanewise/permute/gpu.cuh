// Moving items by index on the GPU.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/launch.cuh"

namespace lanewise::detail {

inline constexpr unsigned move_threads = 256;

template <class Move>
using read_t = decltype(std::declval<Move>().read(0));

// Each thread's reads are in flight together.
template <class Move>
inline constexpr unsigned moves_per_thread = sizeof(read_t<Move>) <= 32 ? 4 : 1;

template <class Move>
__global__ __launch_bounds__(move_threads) void move_kernel(size_t count, Move move) {
  constexpr unsigned moves = moves_per_thread<Move>;
  constexpr size_t tile = size_t{move_threads} * moves;
#pragma unroll 1
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < count; first += gridDim.x * tile) {
    uninitialized<read_t<Move>, moves> items;
#pragma unroll
    for (unsigned i = 0; i < moves; ++i) items.set(i, move.read(lesser(first + i * move_threads, count - 1)));
#pragma unroll
    for (unsigned i = 0; i < moves; ++i) {
      if (first + i * move_threads < count) move.write(first + i * move_threads, items[i]);
    }
  }
}

inline bool moves_in_order(const gpu& /*on*/, size_t count) { return count <= 1; }

template <class Move>
void move_items(const gpu& on, size_t count, const Move& move) {
  const size_t tiles = divide_up(count, move_threads * moves_per_thread<Move>);
  launch(on, move_kernel<Move>, {tiles, move_threads}, count, move);
}

}  // namespace lanewise::detail
