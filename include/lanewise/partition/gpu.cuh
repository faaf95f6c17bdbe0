// Splitting into two groups on the GPU: two passes to one output, and one pass to two.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/partition/one_pass.cuh"
#include "lanewise/partition/two_passes.cuh"

namespace lanewise::detail {

// Several waves of blocks, yet few enough counts that each block can add them all up.
inline constexpr size_limit most_partition_chunks{4096, most_blocks.tiny};

template <class Selector>
struct copy_flags {
  Selector mask;
  bool* flags;

  __device__ void operator()(size_t i) const { flags[i] = mask.flags[i] != 0; }
};

template <class Items, class Selector, class Output, class Count>
void partition_items(const gpu& on, const Items& items, const Selector& selects, const Output& out,
                     const Count& count, bool in_place) {
  using item = typename Items::value_type;
  using tile = partition_tile<item>;
  const auto move = [&]<class Source, class By>(const Source& source, const By& by, size_t chunks,
                                                size_t chunk, const size_t* counts) {
    launch(on, move_chunks<Source, By, Output, Count>, {chunks, tile::threads}, source, by, chunk,
           counts, out, count);
  };
  if (items.size() <= tile::size) return move(items, selects, 1, tile::size, nullptr);

  const size_t chunk = round_up(divide_up(items.size(), most_partition_chunks()), tile::size);
  const size_t chunks = divide_up(items.size(), chunk);
  const device_scratch<size_t> counts(on, chunks);
  const device_scratch<item> copy(on, in_place ? items.size() : 0);
  launch(on, count_chunks<Items, Selector>, {chunks, tile::threads}, items, selects, chunk,
         counts.data(), copy.data());
  if (!in_place) return move(items, selects, chunks, chunk, counts.data());

  const dense_array<const item> copied{copy.data(), items.size()};
  if constexpr (is_mask<Selector>) {
    // The output may be the mask too, or lie under its map.
    const device_scratch<bool> flags(on, items.size());
    for_each(on, items.size(), copy_flags<Selector>{selects, flags.data()});
    move(copied, mask_of<dense_array<const bool>>{{flags.data(), items.size()}}, chunks, chunk,
         counts.data());
  } else {
    move(copied, selects, chunks, chunk, counts.data());
  }
}

template <class Items, class Selector, class Selected, class Rest, class Count>
void split_items(const gpu& on, const Items& items, const Selector& selects,
                 const Selected& selected, const Rest& rest, const Count& count, bool in_place) {
  using tile = one_pass_tile<typename Items::value_type>;
  const size_t tiles = greater(divide_up(items.size(), tile::size), 1);
  const device_scratch<look_back::word> states(on, tiles == 1 ? 0 : 1 + tiles);
  states.fill_bytes(0);
  const size_t blocks = lesser(tiles, tile::resident_blocks * multiprocessors());
  launch(on, split_tiles<Items, Selector, Selected, Rest, Count>, {blocks, tile::threads}, items,
         selects, tiles, look_back(states.data(), in_place), selected, rest, count);
}

}  // namespace lanewise::detail
