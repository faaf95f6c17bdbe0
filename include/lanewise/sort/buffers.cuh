// The scratch through which a sort of many passes moves its keys, as words, and their payload.
#pragma once

#include "lanewise/core/memory_access.hpp"
#include "lanewise/gpu/scratch.cuh"

namespace lanewise::detail {

// Positions in a buffer are those of the job's arrays.
template <class Job>
struct sort_buffer {
  typename Job::word* words;
  typename Job::item* items;
};

// Up to two buffers, which the passes write in turn.
template <class Job>
struct sort_buffers {
  sort_buffer<Job> first;
  size_t to_second;

  LANEWISE_INLINE sort_buffer<Job> operator[](int pass) const {
    const size_t offset = pass % 2 == 1 ? to_second : 0;
    return {first.words + offset, first.items + (Job::stable ? offset : 0)};
  }
};

template <class Job>
class sort_scratch {
 public:
  // For `passes` that each write a buffer.
  sort_scratch(const gpu& on, size_t items, int passes)
      : to_second_(passes > 1 ? items : 0),
        words_(on, passes == 0 ? 0 : items + to_second_),
        items_(on, passes == 0 || !Job::stable ? 0 : items + to_second_) {}

  [[nodiscard]] sort_buffers<Job> buffers() const {
    return {{words_.data(), items_.data()}, to_second_};
  }

 private:
  size_t to_second_;
  device_scratch<typename Job::word> words_;
  device_scratch<typename Job::item> items_;
};

// Calls `write(put_word, put_item)` with what stores each at a position: in `buffer`, or from the
// last pass in the job's outputs.
template <class Job, class Write>
__device__ __forceinline__ void write_pass(const Job& job, const sort_buffer<Job>& buffer,
                                           bool is_last, const Write& write) {
  using word = typename Job::word;
  if (is_last) {
    write([&](size_t position, word key) { store(job.out, position, job.order.decode(key)); },
          [&]([[maybe_unused]] size_t position, [[maybe_unused]] const auto& item) {
            if constexpr (Job::stable) store(job.payload.out, position, item);
          });
  } else {
    write([&](size_t position, word key) { buffer.words[position] = key; },
          [&](size_t position, const auto& item) { detail::assign(buffer.items[position], item); });
  }
}

}  // namespace lanewise::detail
