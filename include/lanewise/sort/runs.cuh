// A run is what one block sorts: a whole segment that fits, or a piece of a longer one.
#pragma once

#include "lanewise/core/segment_layouts.hpp"

namespace lanewise::detail {

// The rounds of merging pairs that make one run of a segment. `run_bits` is the log of their
// length.
LANEWISE_INLINE int merge_passes(size_t segment_size, int run_bits) {
  return bit_width((greater(segment_size, 1) - 1) >> run_bits);
}

struct run {
  extent segment;
  size_t index;
};

// The runs of rows, or those that the device lists. A segment's runs are neighbours.
class run_list {
 public:
  // What the device counts. It starts at 0.
  struct tally {
    unsigned long long runs;
    unsigned long long longest_segment;
  };

  // Of `items` in rows, of which the last may be short.
  run_list(size_t items, size_t row_length, int run_bits)
      : run_bits_(run_bits),
        per_row_(static_cast<unsigned>(divide_up(row_length, size_t{1} << run_bits))),
        room_(divide_up(items, row_length) * per_row_),
        items_(items),
        row_length_(row_length) {}

  LANEWISE_INLINE run_list(run* listed, size_t room, tally* counted, int run_bits)
      : run_bits_(run_bits), room_(room), listed_(listed), tally_(counted) {}

  [[nodiscard]] LANEWISE_INLINE int run_bits() const { return run_bits_; }
  [[nodiscard]] size_t most() const { return room_; }

  [[nodiscard]] __device__ size_t count() const {
    return listed_ == nullptr ? room_ : lesser<size_t>(tally_->runs, room_);
  }

  [[nodiscard]] __device__ size_t longest_segment() const {
    return listed_ == nullptr ? row_length_ : tally_->longest_segment;
  }

  [[nodiscard]] __device__ bool are_whole_rows() const { return per_row_ == 1; }

  [[nodiscard]] __device__ extent row(size_t i) const {
    return {i * row_length_, lesser(items_ - i * row_length_, row_length_)};
  }

  __device__ run operator[](size_t i) const {
    if (listed_ != nullptr) return listed_[i];
    return {row(static_cast<unsigned>(i) / per_row_), static_cast<unsigned>(i) % per_row_};
  }

  [[nodiscard]] __device__ extent place(const run& of) const {
    const size_t before = of.index << run_bits_;
    return {of.segment.begin + before, lesser(of.segment.size - before, size_t{1} << run_bits_)};
  }

  // Only segments that overlap, from offsets that fall, can find no room. They go unsorted.
  __device__ void add(extent segment) const {
    const size_t count = divide_up(segment.size, size_t{1} << run_bits_);
    const size_t first = atomicAdd(&tally_->runs, static_cast<unsigned long long>(count));
    if (count > 1) atomicMax(&tally_->longest_segment, segment.size);
    for (size_t i = 0; i < count && first + i < room_; ++i) {
      listed_[first + i] = first + count <= room_ ? run{segment, i} : run{};
    }
  }

 private:
  int run_bits_;
  unsigned per_row_ = 0;
  size_t room_;
  size_t items_ = 0;
  size_t row_length_ = 0;
  run* listed_ = nullptr;
  tally* tally_ = nullptr;
};

}  // namespace lanewise::detail
