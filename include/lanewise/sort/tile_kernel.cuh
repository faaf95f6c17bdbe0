// Sorts the segments that fit in one block: a tile of neighbouring segments is read into shared
// memory, sorted there by teams, and written. One pass, and no scratch.
//
// A plan says which tiles there are. It has `count()`, `place(tile)`, and `seat(tile, place,
// memory)`, whose result has `threads` and `team_of<Items>(first_thread)`.
#pragma once

#include "lanewise/gpu/dynamic_shared.cuh"
#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/tile_moves.cuh"

namespace lanewise::detail {

// Where the parts of a block's shared memory start, in bytes.
template <class Job>
struct tile_layout {
  using word = word_t<typename Job::key>;
  using network_word = std::conditional_t<Job::stable, unsigned, word>;

  // A thread's words and their slots must fit its share of the registers.
  static constexpr unsigned most_threads = sizeof(word) == 4 ? 1024 : 512;

  LANEWISE_HOST_DEVICE tile_layout(unsigned threads, bool teams_span_warps, unsigned plan_bytes) {
    const unsigned items = threads * tile_items_per_thread;
    const auto take = [this](size_t size) {
      const unsigned start = bytes;
      bytes += static_cast<unsigned>(round_up(size, 16));
      return start;
    };
    take(skewed(items) * sizeof(word));
    sources = take(Job::stable ? skewed(items) * sizeof(std::uint16_t) : 0);
    exchange = take(teams_span_warps ? items * sizeof(network_word) : 0);
    ends = take(threads / warp_size * sizeof(warp_ends<word>));
    plan = take(plan_bytes);
  }

  unsigned bytes = 0;
  unsigned sources;
  unsigned exchange;
  unsigned ends;
  unsigned plan;
};

template <int Items, class Job, class Plan>
__global__ __launch_bounds__(tile_layout<Job>::most_threads) void sort_tiles(
    Job job, Plan plan, tile_layout<Job> layout, typename Job::item* spare) {
  using word = typename tile_layout<Job>::word;
  char* const memory = reinterpret_cast<char*>(dynamic_shared);
  const stable_tile<word> tile{reinterpret_cast<word*>(memory),
                               reinterpret_cast<std::uint16_t*>(memory + layout.sources),
                               reinterpret_cast<unsigned*>(memory + layout.exchange),
                               reinterpret_cast<warp_ends<word>*>(memory + layout.ends)};

#pragma unroll 1
  for (size_t index = blockIdx.x; index < plan.count(); index += gridDim.x) {
    const extent place = plan.place(index);
    if (place.size == 0) continue;
    load_keys(job, place, tile);
    const auto seats = plan.seat(index, place, memory + layout.plan);
    __syncthreads();

    // The teams may need more threads than the block has, and then take turns.
#pragma unroll 1
    for (unsigned first = 0; first < seats.threads; first += blockDim.x) {
      const team<Items> crew = seats.template team_of<Items>(first);
      if (crew.widest == 0) continue;
      if constexpr (Job::stable) {
        stable_team_sort(crew, job.order, tile).run(job.has_local_positions() ? 0 : crew.begin);
      } else {
        sort_segment(crew, tile.words, reinterpret_cast<word*>(tile.exchange));
      }
    }
    __syncthreads();

    if constexpr (Job::stable) store_payload(job, place, tile.sources, spare);
    store_keys(job, place, tile.words);
    __syncthreads();
  }
}

// The most threads that a tile can have on this device: a power of two.
template <class Job>
unsigned most_tile_threads() {
  constexpr size_limit limit{tile_layout<Job>::most_threads, 128};
  constexpr unsigned room_for_plan = 256;
  auto threads = static_cast<unsigned>(limit());
  const size_t room = most_shared_bytes();
  while (tile_layout<Job>(threads, true, room_for_plan).bytes > room) threads /= 2;
  return threads;
}

template <int Items, class Job, class Plan>
void launch_tiles(const gpu& on, const Job& job, const Plan& plan, size_t blocks, unsigned threads,
                  typename Job::item* spare) {
  const tile_layout<Job> layout(threads, plan.teams_span_warps(), plan.shared_bytes());
  launch(on, sort_tiles<Items, Job, Plan>, {blocks, threads, layout.bytes}, job, plan, layout,
         spare);
}

}  // namespace lanewise::detail
