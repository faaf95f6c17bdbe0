// One pass of a radix sort as a block sees it: its tiles, and what it reads of them.
#pragma once

#include "lanewise/sort/buffers.cuh"
#include "lanewise/sort/tile_share.cuh"

namespace lanewise::detail {

inline constexpr int most_digit_bits = 8;
inline constexpr unsigned radix_digits = 1U << most_digit_bits;
inline constexpr unsigned radix_threads = radix_digits;  // one for each
inline constexpr unsigned radix_warps = radix_threads / warp_size;

// A pass is bound by how many separate writes it makes: one for each digit of each tile. So tiles
// are large, although few then fit a multiprocessor.
inline constexpr int radix_resident_blocks = 2;

template <class Job>
struct radix_tile {
  // Grouping in shared memory makes whole writes. Large items are whole writes by themselves.
  static constexpr bool stages_items = Job::stable && sizeof(typename Job::item) <= 16;
  static constexpr size_t staged_bytes =
      sizeof(typename Job::word) + (stages_items ? sizeof(typename Job::item) : 0);
  static constexpr int per_thread = staged_bytes <= 8 ? 32 : (staged_bytes <= 16 ? 16 : 8);
  static constexpr unsigned size = radix_threads * per_thread;

  unsigned count;
  tile_share<per_thread> mine;

  __device__ __forceinline__ radix_tile(extent segment, size_t index)
      : count(
            static_cast<unsigned>(lesser(segment.size - lesser(index * size, segment.size), size))),
        mine({segment.begin + index * size, count}) {}
};

// The first pass reads the job's inputs and the last writes its outputs.
template <class Job>
struct radix_pass {
  using word = typename Job::word;
  using item = typename Job::item;
  using tile_type = radix_tile<Job>;

  Job job;
  sort_buffer<Job> from;
  sort_buffer<Job> to;
  bool is_first;
  bool is_last;
  int shift;
  unsigned last_digit;

  // The greatest word has the last digit in every pass, also where it ties with others.
  [[nodiscard]] __device__ unsigned digit_of(word key) const {
    const auto ties = job.ties();
    return static_cast<unsigned>(static_cast<word>(ties(key) + ~ties.first_nan) >> shift) &
           last_digit;
  }

  __device__ __forceinline__ void load(const tile_type& tile,
                                       word (&words)[tile_type::per_thread]) const {
    if (is_first) {
      const auto keys = tile.mine.part_of(job.keys);
      const auto read = [&](int i) { words[i] = detail::bit_cast<word>(keys[i * warp_size]); };
      // Without conditions, all the loads start before a lazy input works on the first.
      if (tile.count == tile_type::size) {
#pragma unroll
        for (int i = 0; i < tile_type::per_thread; ++i) read(i);
      } else {
        tile.mine.for_each(read);
      }
#pragma unroll
      for (word& key : words) key = job.order.encode(bit_cast<typename Job::key>(key));
    } else {
      const word* const first = from.words + tile.mine.position(0);
      tile.mine.for_each([&](int i) { words[i] = first[i * warp_size]; });
    }
  }

  // Calls `use(i, item)` for each of this thread's slots.
  template <class Use>
  __device__ __forceinline__ void load_items(const tile_type& tile, size_t segment_begin,
                                             const Use& use) const {
    if (is_first) {
      tile.mine.for_each(
          [&](int i) { use(i, job.payload.load(tile.mine.position(i), segment_begin)); });
    } else {
      const item* const first = from.items + tile.mine.position(0);
      tile.mine.for_each([&](int i) { use(i, first[i * warp_size]); });
    }
  }
};

}  // namespace lanewise::detail
