// Sorts the segments that the device lists, each with blocks of its own. Each tier's blocks hold
// twice as much as the one's before. The last tier takes all the rest, and merges their runs.
#pragma once

#include "lanewise/sort/even_tiles.cuh"
#include "lanewise/sort/merge.cuh"

namespace lanewise::detail {

// In memory: each tier's tally, the progress of the merge, and then each tier's runs.
struct tier_lists {
  int first_bits;  // the log of what the first tier's blocks hold
  int count;
  size_t room;  // of each list
  char* memory = nullptr;

  [[nodiscard]] LANEWISE_INLINE size_t tally_bytes() const {
    return count * sizeof(run_list::tally);
  }

  // The bytes that start at 0.
  [[nodiscard]] LANEWISE_INLINE size_t counter_bytes() const {
    return round_up(tally_bytes() + (1 + room) * sizeof(unsigned), alignof(run));
  }

  [[nodiscard]] size_t bytes() const { return counter_bytes() + count * room * sizeof(run); }

  LANEWISE_INLINE run_list operator[](int tier) const {
    return {reinterpret_cast<run*>(memory + counter_bytes()) + tier * room, room,
            reinterpret_cast<run_list::tally*>(memory) + tier, first_bits + tier};
  }

  __device__ void clear_in_block() const {
    for (size_t i = threadIdx.x; i < counter_bytes(); i += blockDim.x) memory[i] = 0;
    __syncthreads();
  }

  __device__ void add(extent segment) const {
    (*this)[lesser(merge_passes(segment.size, first_bits), count - 1)].add(segment);
  }
};

// Holds the lists, and the scratch of the merge.
template <class Job>
class block_tiers {
 public:
  // For `most_segments`. The first tier's blocks hold `first_tier` keys; with 0 there is one tier.
  block_tiers(const gpu& on, const Job& job, size_t most_segments, unsigned first_tier)
      : on_(on),
        job_(job),
        lists_(plan(job.keys.size(), most_segments, first_tier)),
        passes_(merge_passes(job.keys.size(), lists_.first_bits + lists_.count - 1)),
        memory_(on, lists_.bytes()),
        scratch_(on, job.keys.size(), passes_),
        own_spare_(on, passes_ == 0 ? spare_items(job) : 0) {
    lists_.memory = memory_.data();
  }

  [[nodiscard]] const tier_lists& lists() const { return lists_; }
  void clear() const { memory_.fill_bytes(0, lists_.counter_bytes()); }

  // Its items are free for use wherever no listed segment lies.
  [[nodiscard]] sort_buffer<Job> spare() const {
    return passes_ == 0 ? sort_buffer<Job>{nullptr, own_spare_.data()} : scratch_.buffers().first;
  }

  void sort() const {
    for (int tier = 0; tier < lists_.count; ++tier) {
      // The blocks fill the device several times over, and cost little if they find nothing to do.
      const size_t blocks = (multiprocessors() << 16) >> lists_[tier].run_bits();
      sort_runs(on_, job_, lists_[tier], lesser(lists_.room, blocks), spare());
    }
    if (passes_ == 0) return;
    const merge_progress progress(
        reinterpret_cast<unsigned*>(lists_.memory + lists_.tally_bytes()));
    merge_sorted_runs(on_, job_, lists_[lists_.count - 1], scratch_.buffers(), progress);
  }

 private:
  static tier_lists plan(size_t items, size_t most_segments, unsigned first_tier) {
    constexpr size_t one_warp = size_t{warp_size} * most_items_per_thread<Job>;
    const int last_bits = bit_width(lesser(greater(items, one_warp), longest_in_block<Job>()) - 1);
    const int first_bits =
        first_tier == 0 ? last_bits : lesser(bit_width(first_tier - 1), last_bits);
    return {first_bits, last_bits - first_bits + 1, most_segments + (items >> last_bits)};
  }

  const gpu& on_;
  const Job& job_;
  tier_lists lists_;
  int passes_;
  device_scratch<char> memory_;
  sort_scratch<Job> scratch_;
  device_scratch<typename Job::item> own_spare_;
};

}  // namespace lanewise::detail
