// Sorts the segments that fit in one block: a tile of neighbouring segments is read into shared
// memory, sorted there by teams, and written. One pass.
//
// A plan says which tiles there are. It has `count()`, `place(tile)`, `segment_begin(tile)`, and
// `seat<Items>(tile, place, memory)`, whose result has `threads` and `team_of(first_thread)`. It is
// `mixed` if a tile's segments differ in length; otherwise a team of many warps has its tile to
// itself.
#pragma once

#include "lanewise/gpu/dynamic_shared.cuh"
#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/runs.cuh"
#include "lanewise/sort/stable_team.cuh"
#include "lanewise/sort/tile_stores.cuh"

namespace lanewise::detail {

struct block_bounds {
  unsigned threads;
  unsigned resident;  // on one multiprocessor, which caps their registers
};

struct tile_place {
  extent place;
  bool is_part;  // of a longer segment
};

// The more keys a thread holds, the fewer steps of the network pass between threads.
template <class Job>
inline constexpr int most_items_per_thread = 128 / sizeof(word_t<typename Job::key>);

// A thread's words, and their slots in a stable sort, must fit its share of the registers.
template <int Items, class Job>
inline constexpr unsigned register_bound_threads =
    sizeof(word_t<typename Job::key>) == 4 && Items * (Job::stable ? 2 : 1) <= 32 ? 1024 : 512;

template <class Job>
inline constexpr unsigned longest_run =
    register_bound_threads<most_items_per_thread<Job>, Job> * most_items_per_thread<Job>;

// Where the parts of a block's shared memory start, in bytes.
template <class Job>
struct tile_layout {
  using word = word_t<typename Job::key>;
  using network_word = std::conditional_t<Job::stable, unsigned, word>;

  tile_layout(unsigned items, bool mixed, bool teams_span_warps, unsigned plan_bytes) {
    const auto take = [this](size_t size) {
      const unsigned start = bytes;
      bytes += static_cast<unsigned>(round_up(size, 16));
      return start;
    };
    take(skewed(items) * sizeof(word));
    if (Job::stable) sources = take(skewed(items) * sizeof(std::uint16_t));
    // The keys of a lone segment are all in registers, so its warps can exchange where they were.
    if (teams_span_warps && (Job::stable || mixed)) {
      exchange = take(skewed(items) * sizeof(network_word));
      ends = take(warp_size * sizeof(warp_ends<word>));
    }
    plan = take(plan_bytes);
  }

  unsigned bytes = 0;
  unsigned sources = 0;
  unsigned exchange = 0;
  unsigned ends = 0;
  unsigned plan = 0;
};

template <int Items, class Job, class Plan>
inline constexpr block_bounds tile_bounds = Plan::template bounds<Items, Job>();

template <int Items, class Job, class Plan>
__global__ __launch_bounds__(
    tile_bounds<Items, Job, Plan>.threads,
    tile_bounds<Items, Job, Plan>.resident) void sort_tiles(Job job, Plan plan,
                                                            tile_layout<Job> layout,
                                                            sort_buffer<Job> spare) {
  using word = typename tile_layout<Job>::word;
  char* const memory = reinterpret_cast<char*>(dynamic_shared);
  const stable_tile<word> tile{reinterpret_cast<word*>(memory),
                               reinterpret_cast<std::uint16_t*>(memory + layout.sources),
                               reinterpret_cast<unsigned*>(memory + layout.exchange),
                               reinterpret_cast<warp_ends<word>*>(memory + layout.ends)};

#pragma unroll 1
  for (size_t index = blockIdx.x; index < plan.count(); index += gridDim.x) {
    const auto [place, is_part] = plan.place(index);
    if (place.size == 0) continue;
    load_keys<Items>(job, place, tile.words);
    // A segment of one item gets no team.
    if constexpr (Job::stable && Plan::mixed) set_own_sources<Items>(job, place, tile.sources);
    const auto seats = plan.template seat<Items>(index, place, memory + layout.plan);
    __syncthreads();

    // Mixed teams may need more threads than the block has, and then take turns.
#pragma unroll 1
    for (unsigned first = 0; first < seats.threads; first += blockDim.x) {
      const auto crew = seats.template team_of<Items, tile_bounds<Items, Job, Plan>.threads>(first);
      if (crew.widest_in_warp == 0 && !crew.spans_warps()) continue;
      if constexpr (Job::stable) {
        stable_team_sort(crew, job.order, tile).run(job.has_local_positions() ? 0 : crew.begin);
      } else {
        sort_segment(crew, tile.words, reinterpret_cast<word*>(tile.exchange));
      }
    }
    __syncthreads();

    if (is_part) {
      store_run(job, place, plan.segment_begin(index), tile.words, tile.sources, spare);
    } else {
      store_tile<Items>(job, place, tile.words, tile.sources, spare.items);
    }
    __syncthreads();
  }
}

// The most keys of one segment that a block can sort on this device: a power of two.
template <class Job>
size_t longest_in_block() {
  constexpr size_limit limit{longest_run<Job>, 4096};
  auto longest = static_cast<unsigned>(limit());
  const size_t room = most_shared_bytes();
  while (tile_layout<Job>(longest, false, true, 0).bytes > room) longest /= 2;
  return longest;
}

template <int Items, class Job, class Plan>
void launch_tiles(const gpu& on, const Job& job, const Plan& plan, size_t blocks, unsigned threads,
                  const sort_buffer<Job>& spare) {
  const tile_layout<Job> layout(threads * Items, Plan::mixed, plan.teams_span_warps(),
                                plan.shared_bytes());
  launch(on, sort_tiles<Items, Job, Plan>, {blocks, threads, layout.bytes}, job, plan, layout,
         spare);
}

}  // namespace lanewise::detail
