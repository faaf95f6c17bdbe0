// The Cartesian product on the GPU: tiles it and launches the kernels.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/outer/reduce.cuh"
#include "lanewise/outer/store.cuh"
#include "lanewise/outer/sum.hpp"

namespace lanewise::detail {

// Fixed numbers, not the device's, so that a float sum adds in the same order on every card.
inline constexpr size_t tiles_to_fill_a_device = 1024;
inline constexpr size_limit most_partial_sums{8192, most_blocks.tiny};
inline constexpr size_t shortest_slice = 64;  // below it a second launch costs more than it saves

template <class A, class B, class F, class Output>
void store_pairs(const gpu& on, const A& a, const B& b, const F& f, const Output& out) {
  constexpr int per_pack = items_per_store<Output>();
  const size_t pairs = a.size() * b.size();
  size_t head = 0;
  if constexpr (per_pack > 1) {
    const auto address = reinterpret_cast<std::uintptr_t>(out.items);
    head = lesser(-address % product_tiling::alignment / sizeof(*out.items), pairs);
  }
  const product_tiling tiling{head, (pairs - head) / per_pack, divisor(b.size())};
  const size_t tiles = tiling.packs / tiling.packs_per_tile + 1;
  launch(on, store_product<A, B, F, Output>, {tiles, tiling.threads}, a, b, f, tiling, out);
}

template <class Summation, class Held, class Streamed, class F, class Output>
void sum_held_and_streamed(const gpu& on, const Held& held, const Streamed& streamed, const F& f,
                           const Output& out) {
  const size_t held_tiles = divide_up(held.size(), reduce_tiling::held_per_tile);
  const size_t filling =
      round_up(held_tiles * streamed.size() / tiles_to_fill_a_device + 1, shortest_slice);
  const size_t slice = lesser(filling, reduce_tiling::longest_slice<typename Streamed::value_type>);
  const size_t slices = divide_up(streamed.size(), slice);
  const reduce_tiling tiling{static_cast<unsigned>(slice), slices, held_tiles * slices};

  const size_t blocks = greater(lesser(tiling.tiles, most_partial_sums()), 1);
  const device_scratch<typename Summation::total> partials(on, blocks == 1 ? 0 : blocks);
  launch(on, sum_tiles<Summation, Held, Streamed, F, Output>, {blocks, tiling.threads}, held,
         streamed, f, tiling, partials.data(), out);
  if (blocks == 1) return;
  launch(on, sum_partials<Summation, Output>, {1, tiling.threads}, partials.data(), blocks, out);
}

// The longer side is held, which leaves no thread idle when the other is tiny.
template <class Summation, class A, class B, class F, class Output>
void sum_pairs(const gpu& on, const A& a, const B& b, const F& f, const Output& out) {
  if (a.size() >= b.size()) {
    sum_held_and_streamed<Summation>(on, a, b, f, out);
  } else {
    sum_held_and_streamed<Summation>(on, b, a, flipped<F>{f}, out);
  }
}

}  // namespace lanewise::detail
