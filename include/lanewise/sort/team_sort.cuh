// A team's sort: a bitonic network over the words that its threads hold in registers.
//
// Each merge starts with a mirrored step, after which every comparison leaves the greater word in
// the higher slot. So padding never leaves the warps that sit out.
#pragma once

#include "lanewise/sort/comparators.cuh"
#include "lanewise/sort/network.hpp"
#include "lanewise/sort/team.cuh"

namespace lanewise::detail {

// A warp's words in shared memory, where other warps reach them. Neither a row, which has word i of
// each lane, nor a lane's words meet a bank twice.
template <int Items, class Word>
struct warp_sheet {
  Word* words;

  __device__ Word& operator()(unsigned i, unsigned lane) const {
    return words[i * skewed(warp_size) + lane];
  }

  [[nodiscard]] __device__ warp_sheet later_by(int warps) const {
    return {words + warps * static_cast<int>(skewed(warp_size * Items))};
  }
};

// All the steps of a merge that pair warps, in one visit to shared memory. The merge spans `warps`,
// of which the first `present` exist. This is number `warp` of them, and `first` is the first's.
template <int MostWarps, int Warps = 2, int Items, class Word>
__device__ __forceinline__ void merge_sheets(warp_sheet<Items, Word> first, unsigned warps,
                                             unsigned present, unsigned warp, unsigned lane) {
  if constexpr (Warps < MostWarps) {
    if (warps != Warps)
      return merge_sheets<MostWarps, 2 * Warps>(first, warps, present, warp, lane);
  }
  [[maybe_unused]] constexpr int columns_at_once = greater(8 / Warps, 1);
#pragma unroll columns_at_once
  for (unsigned i = warp; i < Items; i += present) {
    const auto shared = [&](int of_warp) -> Word& {
      const auto sheet = first.later_by(of_warp);
      return of_warp < Warps / 2 ? sheet(i, lane) : sheet(Items - 1 - i, warp_size - 1 - lane);
    };
    const auto exists = [&](unsigned of_warp) { return of_warp <= Warps / 2 || of_warp < present; };
    const order_words order;
    Word words[Warps];
#pragma unroll
    for (int w = 0; w < Warps; ++w) words[w] = exists(w) ? shared(w) : ~Word{0};
#pragma unroll
    for (int w = 0; w < Warps / 2; ++w) order(words[w], words[Warps - 1 - w]);
    sort_bitonic<Warps, Warps / 2>(words, order);
#pragma unroll
    for (int w = 0; w < Warps; ++w) {
      if (exists(w)) shared(w) = words[w];
    }
  }
}

// A square sheet also takes the steps that pair lanes: read across, they lie within a thread.
template <int Items>
inline constexpr bool merges_lanes_in_sheet = Items == warp_size;

// The start of a merge over `lanes` threads of many warps. `exchange` has a sheet for each warp.
template <class Team, class Word, int Items = Team::items>
__device__ __forceinline__ void merge_warps(Word (&words)[Items], const Team& crew, unsigned lanes,
                                            Word* exchange) {
  const unsigned thread = afresh(threadIdx.x);
  const unsigned lane = thread % warp_size;
  const auto mine =
      warp_sheet<Items, Word>{exchange}.later_by(static_cast<int>(thread / warp_size));
  const unsigned warp = (crew.rank & (lanes - 1)) / warp_size;
  const unsigned present = lesser(crew.working - (crew.rank & ~(lanes - 1)), lanes) / warp_size;
  const bool merges = crew.length != 0 && 2 * present * warp_size > lanes;
  // A merge has more registers if every warp is known to leave its words there.
  const bool leaves_words = !Team::mixed || merges;
  __syncwarp();
  if (leaves_words) {
#pragma unroll
    for (int i = 0; i < Items; ++i) mine(i, lane) = words[i];
  }
  __syncthreads();
  if (merges)
    merge_sheets<Team::most_warps>(mine.later_by(-static_cast<int>(warp)), lanes / warp_size,
                                   present, warp, lane);
  __syncthreads();
  if (!leaves_words) return;
  if (merges_lanes_in_sheet<Items> && merges) {
#pragma unroll
    for (int i = 0; i < Items; ++i) words[i] = mine(lane, i);
    sort_bitonic(words, order_words{});
#pragma unroll
    for (int i = 0; i < Items; ++i) mine(lane, i) = words[i];
    __syncwarp();
  }
#pragma unroll
  for (int i = 0; i < Items; ++i) words[i] = mine(i, lane);
  __syncwarp();
}

// Sorts each team's words across its slots.
template <class Team, class Word, int Items = Team::items>
__device__ __forceinline__ void sort_in_team(Word (&words)[Items], const Team& crew,
                                             Word* exchange) {
  if (crew.widest_in_warp != 0) sort_network(words, order_words{});
#pragma unroll 1
  for (unsigned lanes = 2; lanes <= crew.widest; lanes *= 2) {
    const auto step = [&](auto mirrored, unsigned partner, unsigned gap) {
      exchange_words<mirrored>(words, partner, (crew.rank & gap) != 0,
                               !Team::mixed || lanes <= crew.size);
    };
    if (Team::most_warps > 1 && lanes > warp_size) merge_warps(words, crew, lanes, exchange);
    if (lanes > crew.widest_in_warp) continue;
    unsigned gap = merges_lanes_in_sheet<Items> ? 0 : warp_size / 2;
    if (lanes <= warp_size) {
      step(std::true_type{}, lanes - 1, lanes / 2);
      gap = lanes / 4;
    }
#pragma unroll 1
    for (; gap > 0; gap /= 2) step(std::false_type{}, gap, gap);
    sort_bitonic(words, order_words{});
  }
}

// Sorts each team's segment of `tile`, in shared memory, where it lies. If the tile holds one
// segment, `exchange` may be the tile itself.
template <class Team, class Word, int Items = Team::items>
__device__ __forceinline__ void sort_segment(const Team& crew, Word* tile, Word* exchange) {
  Word words[Items];
#pragma unroll
  for (Word& padding : words) padding = ~Word{0};  // a key that equals it is as good
  crew.for_each_filled(tile, [&](int i, Word held) { words[i] = held; });
  sort_in_team(words, crew, exchange);
  crew.for_each_filled(tile, [&](int i, Word& to) { to = words[i]; });
}

}  // namespace lanewise::detail
