// A stable radix sort in which many blocks share each segment. Its time does not depend on the
// keys.
#pragma once

#include "lanewise/gpu/launch.cuh"
#include "lanewise/sort/radix_kernels.cuh"

namespace lanewise::detail {

// The blocks for work that only the device has counted. They fill it, and cost little if idle.
inline size_t blocks_for_a_list() { return 8 * multiprocessors(); }

struct ignore_starts {
  __device__ void operator()(unsigned /*digit*/, size_t /*position*/) const {}
};

// Holds the scratch of a sort by the low `bits` of the words: at most two copies of the keys and
// their payload, and the counters of `chunks` chunks.
template <class Job>
class radix_sorter {
  using word = typename Job::word;
  using item = typename Job::item;

 public:
  // A job that works in place needs two passes or more.
  radix_sorter(const gpu& on, size_t items, size_t chunks, int bits = 8 * sizeof(word),
               int least_passes = 2)
      : on_(on),
        size_(items),
        bits_(bits),
        passes_(greater(static_cast<int>(divide_up(bits, most_digit_bits)), least_passes)),
        words_(on, buffers() * items),
        items_(on, Job::stable ? buffers() * items : 0),
        counters_(on, items <= radix_tile<Job>::size && chunks <= 1 ? 0 : chunks * radix_threads) {}

  // Room for the payload, free until `sort` is called.
  [[nodiscard]] item* idle_items() const { return items_.data(); }

  template <class Chunks, class OnStart = ignore_starts>
  void sort(const Job& job, const Chunks& chunks, size_t blocks,
            const OnStart& on_start = {}) const {
    const launch_shape shape{blocks, radix_threads};
    for (int index = 0; index < passes_; ++index) {
      const int shift = bits_ * index / passes_;
      const radix_pass<Job> pass{job, buffer(index - 1), buffer(index), shift,
                                 bits_ * (index + 1) / passes_ - shift};
      if (counters_.data() != nullptr) {
        launch(on_, count_digits<Job, Chunks>, shape, pass, chunks, counters_.data());
        launch(on_, sum_digits<Chunks>, shape, chunks, 1U << pass.bits, counters_.data());
      }
      launch(on_, move_by_digit<Job, Chunks, OnStart>, shape, pass, chunks, counters_.data(),
             on_start);
    }
  }

 private:
  [[nodiscard]] size_t buffers() const { return static_cast<size_t>(lesser(passes_ - 1, 2)); }

  // What pass `index` writes.
  [[nodiscard]] typename radix_pass<Job>::buffer buffer(int index) const {
    if (index < 0 || index == passes_ - 1) return {};
    const size_t first = index % 2 * size_;
    return {words_.data() + first, Job::stable ? items_.data() + first : nullptr};
  }

  const gpu& on_;
  size_t size_;
  int bits_;
  int passes_;
  device_scratch<word> words_;
  device_scratch<item> items_;
  device_scratch<size_t> counters_;
};

}  // namespace lanewise::detail
