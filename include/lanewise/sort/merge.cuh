// Merges the sorted runs of long segments in pairs, until each segment is one. All the passes are
// one kernel, which so costs a ragged call little when no segment needs it.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/merge_tile.cuh"
#include "lanewise/sort/tile_kernel.cuh"

namespace lanewise::detail {

inline constexpr int merge_resident_blocks = 4;  // on a multiprocessor, which caps the registers

// Deals out a ticket for each pass over each run's place, the earlier passes first. A pass waits
// until the one before has covered its segment. That has lower tickets, which running blocks hold,
// so no order in which blocks start can stall it.
class merge_progress {
 public:
  // A word for the tickets, and one for each run. All start at 0.
  explicit merge_progress(unsigned* words) : words_(words) {}

  [[nodiscard]] __device__ unsigned take_ticket() const {
    __shared__ unsigned ticket;
    __syncthreads();
    if (threadIdx.x == 0) ticket = atomicAdd(words_, 1U);
    __syncthreads();
    return ticket;
  }

  // A segment goes by its first run.
  __device__ void wait_for(size_t segment, size_t tickets) const {
    if (threadIdx.x == 0) {
      const volatile unsigned& finished = words_[1 + segment];
      while (finished < tickets) __nanosleep(100);
      __threadfence();
    }
    __syncthreads();
  }

  __device__ void finish(size_t segment) const {
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    atomicAdd(words_ + 1 + segment, 1U);
  }

 private:
  unsigned* words_;
};

template <class Job>
__global__ __launch_bounds__(merge_shape<Job>::threads,
                             merge_resident_blocks) void merge_segments(Job job, run_list runs,
                                                                        sort_buffers<Job> buffers,
                                                                        merge_progress progress) {
  const auto count = static_cast<unsigned>(runs.count());
  const unsigned tickets = count * merge_passes(runs.longest_segment(), runs.run_bits());
  if (blockIdx.x >= tickets) return;
#pragma unroll 1
  for (unsigned ticket; (ticket = progress.take_ticket()) < tickets;) {
    const auto pass = static_cast<int>(ticket / count);
    const auto [segment, index] = runs[ticket % count];
    const int passes = merge_passes(segment.size, runs.run_bits());
    if (pass >= passes) continue;
    const size_t first_run = ticket % count - index;
    if (pass != 0)
      progress.wait_for(first_run, pass * (((segment.size - 1) >> runs.run_bits()) + 1));

    const extent place = runs.place({segment, index});
    const size_t width = size_t{1} << (runs.run_bits() + pass);
    const size_t before = (place.begin - segment.begin) & ~(2 * width - 1);
    const size_t left = lesser(segment.size - before, width);
    const run_pair pair{segment.begin + before, left, lesser(segment.size - before - left, width)};
    merge_part<longest_run<Job> / merge_shape<Job>::tile>(job, buffers[pass], buffers[pass + 1],
                                                          pass == passes - 1, pair,
                                                          {place.begin - pair.begin, place.size});
    progress.finish(first_run);
  }
}

// The runs lie sorted in the first buffer.
template <class Job>
void merge_sorted_runs(const gpu& on, const Job& job, const run_list& runs,
                       const sort_buffers<Job>& buffers, merge_progress progress) {
  const size_t blocks = lesser(runs.most(), merge_resident_blocks * multiprocessors());
  launch(on, merge_segments<Job>, {blocks, merge_shape<Job>::threads}, job, runs, buffers,
         progress);
}

}  // namespace lanewise::detail
