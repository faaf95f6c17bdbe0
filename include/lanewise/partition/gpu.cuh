// Stable partition on the GPU: cuts the input into chunks and launches the passes.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/partition/kernels.cuh"

namespace lanewise::detail {

// Several waves of blocks, yet few enough counts that each block can add them all up.
inline constexpr size_limit most_partition_chunks{4096, most_blocks.tiny};

template <class Items, class Predicate, class Output, class Count>
void partition_items(const gpu& on, const Items& items, const Predicate& selects, const Output& out,
                     const Count& count, bool in_place) {
  using item = typename Items::value_type;
  using tile = partition_tile<item>;
  const auto move = [&]<class Source>(const Source& source, size_t chunks, size_t chunk,
                                      const size_t* counts) {
    launch(on, move_chunks<Source, Predicate, Output, Count>, {chunks, tile::threads}, source,
           selects, chunk, counts, out, count);
  };
  if (items.size() <= tile::size) return move(items, 1, tile::size, nullptr);

  const size_t chunk = round_up(divide_up(items.size(), most_partition_chunks()), tile::size);
  const size_t chunks = divide_up(items.size(), chunk);
  const device_scratch<size_t> counts(on, chunks);
  const device_scratch<item> copy(on, in_place ? items.size() : 0);
  launch(on, count_chunks<Items, Predicate>, {chunks, tile::threads}, items, selects, chunk,
         counts.data(), copy.data());
  if (in_place) {
    move(dense_array<const item>{copy.data(), items.size()}, chunks, chunk, counts.data());
  } else {
    move(items, chunks, chunk, counts.data());
  }
}

}  // namespace lanewise::detail
