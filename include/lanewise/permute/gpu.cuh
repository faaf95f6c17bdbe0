// Moving items by index on the GPU.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/launch.cuh"
#include "lanewise/permute/moves.hpp"

namespace lanewise::detail {

inline constexpr unsigned move_threads = 256;

// Each thread's reads are in flight together.
template <class Move>
inline constexpr unsigned moves_per_thread = sizeof(std::declval<Move>().read(0)) <= 32 ? 4 : 1;

template <class Move>
__global__ __launch_bounds__(move_threads) void move_kernel(size_t count, Move move) {
  constexpr unsigned moves = moves_per_thread<Move>;
  constexpr size_t tile = size_t{move_threads} * moves;
#pragma unroll 1
  for (size_t first = blockIdx.x * tile + threadIdx.x; first < count; first += gridDim.x * tile) {
    uninitialized<decltype(move.read(0)), moves> items;
#pragma unroll
    for (unsigned i = 0; i < moves; ++i)
      items.set(i, move.read(lesser(first + i * move_threads, count - 1)));
#pragma unroll
    for (unsigned i = 0; i < moves; ++i) {
      if (first + i * move_threads < count) move.write(first + i * move_threads, items[i]);
    }
  }
}

template <class Move>
struct move_one {
  Move move;

  __device__ void operator()(size_t i) const { move.write(i, move.read(i)); }
};

template <class Move>
void move_items(const gpu& on, size_t count, const Move& move) {
  // Few items are done soonest when spread over the most multiprocessors.
  constexpr size_limit few{size_t{1} << 18, 100};
  if (count <= few()) return for_each(on, count, move_one<Move>{move});
  const size_t tiles = divide_up(count, move_threads * moves_per_thread<Move>);
  launch(on, move_kernel<Move>, {tiles, move_threads}, count, move);
}

// The indices that own their place. The others are out of range.
template <class Indices>
struct owning_indices {
  Indices indices;
  dense_array<size_t> owners;

  LANEWISE_INLINE size_t operator[](size_t i) const {
    const auto index = static_cast<size_t>(indices[i]);
    return index < owners.size() && owners[index] == i ? index : owners.size();
  }
};

// A first scatter, of the positions, picks each place's owner.
template <class Values, class Indices, class Output>
void scatter_by_owner(const gpu& on, const scattering<Values, Indices, Output>& move) {
  const auto& [values, indices, limit, out] = move;
  const device_scratch<size_t> memory(on, values.size() == 0 ? 0 : limit);
  const dense_array<size_t> owners{memory.data(), limit};
  move_items(on, values.size(), scattering{iota_input{values.size()}, indices, limit, owners});
  move_items(on, values.size(),
             scattering{values, owning_indices<Indices>{indices, owners}, limit, out});
}

}  // namespace lanewise::detail
