// A stable radix sort of long segments, in which many blocks share each. Its time does not depend
// on the keys.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/radix_move.cuh"

namespace lanewise::detail {

struct ignore_starts {
  __device__ void operator()(unsigned /*digit*/, size_t /*position*/) const {}
};

// Sorts the `items` by the low `bits` of their words. A job that works in place needs two passes or
// more. Scratch is at most two copies of the keys and their payload, and the counts.
template <int DigitBits = most_digit_bits, class Job, class Layout, class OnStart = ignore_starts>
void radix_sort(const gpu& on, const Job& job, size_t items, const Layout& segments,
                int bits = 8 * sizeof(typename Job::word), int least_passes = 2,
                const OnStart& on_start = {}) {
  constexpr unsigned tile = radix_tile<Job>::size;
  constexpr size_limit wanted_chunks{2048, 16};  // several waves of blocks
  constexpr size_limit most_unsummed{16, 2};
  constexpr size_t longest_chunk = size_t{1} << 17;
  const size_t shortest_chunk = items <= tile ? tile : 8192;  // for counts of under a byte a key
  const int chunk_bits =
      bit_width(greater(lesser(items / wanted_chunks(), longest_chunk), shortest_chunk) - 1);
  const size_t chunks = ((items - 1) >> chunk_bits) + segments.count();
  digit_counts<Layout> counts{segments, chunk_bits, (1U << chunk_bits) / tile,
                              static_cast<unsigned>(most_unsummed())};
  const size_t tiles = chunks * counts.tiles_per_chunk;

  const int passes = greater(static_cast<int>(divide_up(bits, DigitBits)), least_passes);
  const sort_scratch<Job> scratch(on, items, passes - 1);
  const device_scratch<unsigned> before_tile(on, tiles == chunks ? 0 : tiles * radix_digits);
  const device_scratch<size_t> of_chunk(on, tiles == 1 ? 0 : chunks * radix_digits);
  counts.before_tile = before_tile.data();
  counts.of_chunk = of_chunk.data();

  for (int index = 0; index < passes; ++index) {
    const int shift = bits * index / passes;
    const radix_pass<Job> pass{.job = job,
                               .from = scratch.buffers()[index + 1],
                               .to = scratch.buffers()[index],
                               .is_first = index == 0,
                               .is_last = index == passes - 1,
                               .shift = shift,
                               .last_digit = (1U << (bits * (index + 1) / passes - shift)) - 1};
    if (tiles != 1)
      launch_whole(on, count_digits<Job, Layout>, {chunks, radix_threads}, pass, counts);
    if (segments.longest() > most_unsummed() << chunk_bits) {
      launch_whole(on, sum_digits<Layout>,
                   {segments.count() * count_sector::per_line, radix_threads}, counts);
    }
    launch_whole(on, move_by_digit<DigitBits, Job, Layout, OnStart>,
                 {tiles, radix_threads, sizeof(radix_memory<Job>)}, pass, counts, on_start);
  }
}

}  // namespace lanewise::detail
