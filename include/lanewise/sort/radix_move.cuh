// Moves a tile's keys, with their payload, to the places of their digits. Neighbouring tiles run at
// the same time, so the cache joins their short writes into whole lines.
#pragma once

#include <utility>

#include "lanewise/gpu/dynamic_shared.cuh"
#include "lanewise/sort/radix_counts.cuh"

namespace lanewise::detail {

// The lanes whose `digit` equals this lane's. Left to itself, the compiler takes twice as many
// instructions, and does not negate by multiplying.
template <int Bits>
__device__ __forceinline__ unsigned lanes_with_same(unsigned digit) {
  unsigned peers = whole_warp;
#pragma unroll
  for (unsigned bit = 1; bit < 1U << Bits; bit *= 4) {
#ifdef __CUDA_ARCH__
    asm volatile(
        "{ .reg .pred set; .reg .b32 low, high;"
        "  and.b32 low, %1, %2; setp.ne.u32 set, low, 0;"
        "  vote.sync.ballot.b32 low, set, -1; @set mad.lo.u32 low, low, %4, %4;"
        "  and.b32 high, %1, %3; setp.ne.u32 set, high, 0;"
        "  vote.sync.ballot.b32 high, set, -1; @set mad.lo.u32 high, high, %4, %4;"
        "  lop3.b32 %0, %0, low, high, 0x10; }"
        : "+r"(peers)
        : "r"(digit), "r"(bit), "r"(2 * bit), "r"(units[1]));
#else
    for (const bool set : {(digit & bit) != 0, (digit & 2 * bit) != 0}) {
      peers &= __ballot_sync(whole_warp, set) ^ (set ? 0 : whole_warp);
    }
#endif
  }
  return peers;
}

// The whole warp calls this for each of its slots in turn. `next` has its next rank for each digit.
template <int Bits>
__device__ __forceinline__ unsigned take_rank(unsigned* next, unsigned digit) {
  const unsigned peers = lanes_with_same<Bits>(digit);
  const unsigned rank = next[digit] + votes_below(peers);
  __syncwarp();
  if ((peers & ~1U << lane_index()) == 0) next[digit] = rank + 1;
  __syncwarp();
  return rank;
}

template <class Job, class Tile = radix_tile<Job>>
struct radix_memory {
  size_t rank_to_position[radix_digits];
  unsigned ranks[radix_warps][radix_digits];
  typename Job::word words[Tile::size];
  uninitialized<typename Job::item, Tile::stages_items ? Tile::size : 1> items;
};

// Leaves in `next_rank` how many of the warp's `words` have each digit.
template <class Job, class Word, int Slots>
__device__ __forceinline__ void count_in_warp(const radix_pass<Job>& pass,
                                              const Word (&words)[Slots], unsigned* next_rank) {
#pragma unroll
  for (unsigned first = 0; first < radix_digits; first += warp_size) {
    next_rank[first + lane_index()] = 0;
  }
  __syncwarp();
#pragma unroll
  for (const Word key : words) atomicAdd(next_rank + pass.digit_of(key), 1U);
}

// Items that are not staged go straight from the input to the `ranks` of their keys.
template <class Job>
__device__ __forceinline__ void write_grouped(
    const radix_pass<Job>& pass, const radix_tile<Job>& tile, extent segment,
    const radix_memory<Job>& grouped, const unsigned (&ranks)[radix_tile<Job>::per_thread]) {
  using tile_type = radix_tile<Job>;
  write_pass(pass.job, pass.to, pass.is_last,
             [&](const auto& put_word, [[maybe_unused]] const auto& put_item) {
               const auto position_of = [&](size_t rank) {
                 return grouped.rank_to_position[pass.digit_of(grouped.words[rank])] + rank;
               };
               const auto write = [&](size_t rank) {
                 const size_t to = position_of(rank);
                 put_word(to, grouped.words[rank]);
                 if constexpr (tile_type::stages_items) put_item(to, grouped.items[rank]);
               };
               if (tile.count == tile_type::size) {
#pragma unroll
                 for (int i = 0; i < tile_type::per_thread; ++i)
                   write(size_t{threadIdx.x} + i * radix_threads);
               } else {
#pragma unroll 1
                 for (unsigned i = threadIdx.x; i < tile.count; i += radix_threads) write(i);
               }
               if constexpr (Job::stable && !tile_type::stages_items) {
                 pass.load_items(tile, segment.begin, [&](int i, const auto& held) {
                   put_item(position_of(ranks[i]), held);
                 });
               }
             });
}

// `on_start(digit, position)` hears where each digit's keys start in the first segment.
template <int Bits, class Job, class Layout, class OnStart>
__global__ __launch_bounds__(radix_threads,
                             radix_resident_blocks) void move_by_digit(radix_pass<Job> pass,
                                                                       digit_counts<Layout> counts,
                                                                       OnStart on_start) {
  using tile_type = radix_tile<Job>;
  using word = typename Job::word;
  using item = typename Job::item;
  constexpr int slots = tile_type::per_thread;
  auto& grouped = *reinterpret_cast<radix_memory<Job>*>(dynamic_shared);
  const unsigned digit = threadIdx.x;
  const bool is_counted = counts.of_chunk != nullptr;
  const chunk mine = counts.find_chunk(blockIdx.x / counts.tiles_per_chunk);
  const extent segment = mine.segment;
  const tile_type tile(segment, blockIdx.x - mine.first * counts.tiles_per_chunk);
  if (mine.index >= mine.count || tile.count == 0) return;

  word words[slots] = {};
  packed_value<item> items[tile_type::stages_items ? slots : 1] = {};
  if constexpr (tile_type::stages_items) {
    pass.load_items(tile, segment.begin, [&](int i, const item& held) { items[i].pack(held); });
  }
  typename digit_counts<Layout>::share others{};
  if (is_counted) others = counts.of_tile(mine, blockIdx.x, digit);
  pass.load(tile, words);
  // Empty slots take the last digit, and so the last ranks.
  if (tile.count != tile_type::size) {
#pragma unroll
    for (int i = 0; i < slots; ++i) {
      words[i] = tile.mine.holds(i) ? words[i] : static_cast<word>(-1);
    }
  }

  unsigned* const next_rank = grouped.ranks[warp_index()];
  count_in_warp(pass, words, next_rank);
  __syncthreads();

  // Find where each digit starts in the tile and in the segment, by one sum of both counts.
  constexpr int tile_bits = 16;
  unsigned in_tile = 0;
#pragma unroll
  for (const auto& of_warp : grouped.ranks) in_tile += of_warp[digit];
  const size_t starts = block_sum_below<radix_threads>(others.in_segment << tile_bits | in_tile);
  const unsigned start = starts & low_bits(tile_bits);
  unsigned rank = start;
#pragma unroll
  for (auto& of_warp : grouped.ranks) rank += std::exchange(of_warp[digit], rank);
  // Keys that have changed since they were counted must not push a write out of the segment.
  const size_t position =
      segment.begin +
      lesser(is_counted ? (starts >> tile_bits) + others.before : start,
             segment.size - lesser(in_tile, tile.count - lesser(start, tile.count)));
  if (blockIdx.x == 0) on_start(digit, position);
  grouped.rank_to_position[digit] = position - start;
  __syncthreads();

  // Group the tile. With the same shift, the compiler would keep the digits from above, and spill.
  auto again = pass;
  again.shift *= static_cast<int>(units[0]);
  unsigned ranks[slots];
#pragma unroll
  for (int i = 0; i < slots; ++i) {
    ranks[i] = take_rank<Bits>(next_rank, again.digit_of(words[i]));
    grouped.words[ranks[i]] = words[i];
    if constexpr (tile_type::stages_items) grouped.items.set(ranks[i], items[i].unpack());
  }
  __syncthreads();
  write_grouped(pass, tile, segment, grouped, ranks);
}

}  // namespace lanewise::detail
