// Sorts rows that are too long for a warp, with CUB's radix sorts. Unlike cub::DeviceSegmentedSort,
// they never wait for the host.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/segment_layouts.hpp"
#include "lanewise/gpu/launch.cuh"

namespace lanewise::detail {

// Rows go to CUB in batches of about this many keys, which it counts with an int.
inline constexpr size_limit radix_batch_keys{size_t{1} << 27, 4000};

// The segmented sort gives a row one block, which sorts this many keys in the time that the whole
// device takes to start on one row.
inline constexpr size_limit radix_keys_per_start{size_t{1} << 13, 1000};

// From this length, a row keeps the whole device busy.
inline constexpr size_t radix_huge_row = size_t{1} << 21;

struct row_start {
  int length;

  __host__ __device__ int operator()(int row) const { return row * length; }
};

// Runs a CUB call, which is made once to ask for its scratch and once to work.
template <class Call>
void run_cub(const gpu& on, const Call& call) {
  size_t bytes = 0;
  check_cuda(call(nullptr, bytes), "sizing a radix sort");
  const device_scratch<char> scratch(on, greater(bytes, 1));
  check_cuda(call(scratch.data(), bytes), "launching a radix sort");
}

// Sorts `rows` rows at `words`, with `spare` as room. Returns whichever of the two holds them.
template <class Word>
Word* radix_sort_rows(const gpu& on, Word* words, Word* spare, size_t rows, size_t length) {
  constexpr int bits = 8 * sizeof(Word);
  cub::DoubleBuffer<Word> buffers(words, spare);
  run_cub(on, [&](void* scratch, size_t& bytes) {
    if (rows == 1) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, length, 0, bits, on.stream);
    }
    const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                        row_start{static_cast<int>(length)});
    return cub::DeviceSegmentedRadixSort::SortKeys(
        scratch, bytes, buffers, static_cast<int>(rows * length), static_cast<int>(rows), starts,
        starts + 1, 0, bits, on.stream);
  });
  return buffers.Current();
}

template <class Keys, class Key>
struct encode_keys {
  Keys keys;
  size_t first;
  sort_order<Key> order;
  bits_t<Key>* words;

  __device__ void operator()(size_t i) const { words[i] = order.encode(keys[first + i]); }
};

template <class Output, class Key>
struct decode_keys {
  Output out;
  size_t first;
  sort_order<Key> order;
  const bits_t<Key>* words;

  __device__ void operator()(size_t i) const { store(out, first + i, order.decode(words[i])); }
};

template <class Keys, class Key, class Output>
void sort_long_rows(const gpu& on, const Keys& keys, const row_layout& layout,
                    sort_order<Key> order, const Output& out) {
  const size_t length = layout.length;
  const bool one_by_one = length >= lesser(layout.rows * radix_keys_per_start(), radix_huge_row);
  const size_t batch_rows =
      one_by_one ? 1 : lesser(divide_up(radix_batch_keys(), length), layout.rows);
  const device_scratch<bits_t<Key>> words(on, batch_rows * length);
  const device_scratch<bits_t<Key>> spare(on, batch_rows * length);
  for (size_t row = 0; row < layout.rows; row += batch_rows) {
    const size_t rows = lesser(batch_rows, layout.rows - row);
    for_each(on, rows * length, encode_keys<Keys, Key>{keys, row * length, order, words.data()});
    const auto* sorted = radix_sort_rows(on, words.data(), spare.data(), rows, length);
    for_each(on, rows * length, decode_keys<Output, Key>{out, row * length, order, sorted});
  }
}

}  // namespace lanewise::detail
