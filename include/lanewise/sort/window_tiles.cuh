// The plan of tiles for ragged segments. A tile is a window of neighbouring segments, which its
// block groups by the size of their teams, so that no list of all the segments is ever made.
#pragma once

#include "lanewise/sort/tile_kernel.cuh"

namespace lanewise::detail {

bool are_mostly_short(const auto& layout) { return layout.items / layout.count() < 24; }

template <class Job>
inline constexpr unsigned window_tile = 128 * most_items_per_thread<Job>;

// A segment that fits what its window's work leaves of the tile always stays there.
struct window_size {
  unsigned tile;
  unsigned work;

  // A segment that needs a team has two items, and so is 3 of work or more.
  [[nodiscard]] LANEWISE_INLINE unsigned most_teams() const { return work / 3 + 1; }
};

struct window {
  size_t first_segment;
  unsigned segments;
};

// A window's segments, grouped in shared memory. Class c has teams of 2^c threads.
struct window_seating {
  static constexpr int classes = 9;  // up to a block of 256 threads

  struct segment {
    std::uint16_t begin;
    std::uint16_t length;
  };

  unsigned threads;
  const unsigned* counts;
  const segment* listed;  // the highest class first
  unsigned room;

  template <int Items, unsigned MostThreads>
  [[nodiscard]] __device__ team<Items, MostThreads, true> team_of(unsigned first_thread) const {
    const unsigned thread = first_thread + threadIdx.x;
    unsigned widest = 0;
    unsigned size = 1;
    unsigned entry = room;
    unsigned threads_before = 0;
    unsigned entries_before = 0;
#pragma unroll
    for (int c = classes - 1; c >= 0; --c) {
      const unsigned span = counts[c] << c;
      if (first_thread - threads_before < span) widest = 1U << c;
      if (thread - threads_before < span) {
        size = 1U << c;
        entry = entries_before + ((thread - threads_before) >> c);
      }
      threads_before += span;
      entries_before += counts[c];
    }
    const segment mine = entry < room ? listed[entry] : segment{};
    return {mine.begin, mine.length, size, widest};
  }
};

// Whatever the offsets hold, a tile lies inside the array and its segments inside the tile.
template <class Layout>
struct window_tiles {
  static constexpr bool mixed = true;

  template <int Items, class Job>
  static constexpr block_bounds bounds() {
    constexpr unsigned threads = window_tile<Job> / Items;
    constexpr unsigned resident_threads =
        Job::stable && sizeof(typename Job::word) == 8 ? 768 : 1024;
    return {threads, resident_threads / threads};
  }

  Layout layout;
  const window* windows;  // null for one window of all the segments
  size_t window_count;
  window_size size;

  [[nodiscard]] static bool teams_span_warps() { return true; }

  [[nodiscard]] unsigned shared_bytes() const {
    return 2 * window_seating::classes * sizeof(unsigned) +
           size.most_teams() * sizeof(window_seating::segment);
  }

  [[nodiscard]] __device__ size_t count() const { return window_count; }

  [[nodiscard]] __device__ window at(size_t tile) const {
    return windows == nullptr ? window{0, static_cast<unsigned>(layout.count())} : windows[tile];
  }

  [[nodiscard]] __device__ tile_place place(size_t tile) const {
    const auto [first, segments] = at(tile);
    const size_t begin = layout.offset(first);
    const size_t end = greater(layout.offset(first + segments), begin);
    return {{begin, lesser(end - begin, size.tile)}, false};
  }

  [[nodiscard]] __device__ static size_t segment_begin(size_t /*tile*/) { return 0; }

  // A counting sort of the segments by class. The caller's next barrier completes it.
  template <int Items>
  [[nodiscard]] __device__ window_seating seat(size_t tile, extent place, char* memory) const {
    constexpr int classes = window_seating::classes;
    auto* const counts = reinterpret_cast<unsigned*>(memory);
    unsigned* const next = counts + classes;
    auto* const listed = reinterpret_cast<window_seating::segment*>(next + classes);
    const window mine = at(tile);
    const unsigned room = size.most_teams();
    const auto for_each_segment = [&](const auto& use) {
#pragma unroll 1
      for (unsigned s = threadIdx.x; s < mine.segments; s += blockDim.x) {
        const extent segment = layout[mine.first_segment + s];
        const size_t begin = lesser(segment.begin - place.begin, place.size);
        const auto length = static_cast<unsigned>(lesser(segment.size, place.size - begin));
        if (length < 2) continue;
        use(bit_width((length - 1) / Items),
            window_seating::segment{static_cast<std::uint16_t>(begin),
                                    static_cast<std::uint16_t>(length)});
      }
    };

    if (threadIdx.x < classes) counts[threadIdx.x] = 0;
    __syncthreads();
    for_each_segment([&](int c, auto /*segment*/) { atomicAdd(counts + c, 1U); });
    __syncthreads();
    const int my_class = classes - 1 - static_cast<int>(lane_index());
    const unsigned count = my_class >= 0 ? counts[my_class] : 0;
    const unsigned before = warp_running_sum(count) - count;
    if (threadIdx.x < classes) next[my_class] = before;
    __syncthreads();
    for_each_segment([&](int c, auto segment) {
      const unsigned entry = atomicAdd(next + c, 1U);
      if (entry < room) listed[entry] = segment;
    });
    return {warp_sum(count << greater(my_class, 0)), counts, listed, room};
  }
};

// Each segment takes a thread's slots at the least, so short ones are better off with fewer. So are
// a stable sort, which has more in its registers, and one too small to fill the device.
template <class Job, class Layout>
void sort_windows(const gpu& on, const Job& job, const window_tiles<Layout>& plan,
                  const sort_buffer<Job>& spare) {
  constexpr int fewer = 16;
  constexpr int more = Job::stable ? fewer : most_items_per_thread<Job>;
  const size_t blocks = plan.window_count;
  if (are_mostly_short(plan.layout) || blocks <= multiprocessors()) {
    return launch_tiles<fewer>(on, job, plan, blocks, plan.size.tile / fewer, spare);
  }
  launch_tiles<more>(on, job, plan, blocks, plan.size.tile / more, spare);
}

}  // namespace lanewise::detail
