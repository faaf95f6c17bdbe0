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
inline constexpr size_limit radix_keys_per_start{size_t{1} << 14, 1000};

// From this length, a row keeps the whole device busy.
inline constexpr size_t radix_huge_row = size_t{1} << 21;

struct row_start {
  int length;

  __host__ __device__ int operator()(int row) const { return row * length; }
};

// As with CUB, a call without `scratch` only sets `bytes`.
template <class Word>
void radix_sort_rows(const gpu& on, void* scratch, size_t& bytes, cub::DoubleBuffer<Word>& words,
                     size_t rows, size_t length) {
  constexpr int bits = 8 * sizeof(Word);
  if (rows == 1 && length >= radix_keys_per_start()) {
    return check_cuda(
        cub::DeviceRadixSort::SortKeys(scratch, bytes, words, length, 0, bits, on.stream),
        "starting a radix sort");
  }
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                      row_start{static_cast<int>(length)});
  check_cuda(cub::DeviceSegmentedRadixSort::SortKeys(
                 scratch, bytes, words, static_cast<int>(rows * length), static_cast<int>(rows),
                 starts, starts + 1, 0, bits, on.stream),
             "starting a segmented radix sort");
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

  // All memory is taken before the first write, so that running out leaves the output whole.
  const device_scratch<bits_t<Key>> words(on, batch_rows * length);
  const device_scratch<bits_t<Key>> spare(on, batch_rows * length);
  cub::DoubleBuffer<bits_t<Key>> buffers(words.data(), spare.data());
  size_t bytes = 1;
  for (const size_t rows : {batch_rows, (layout.rows - 1) % batch_rows + 1}) {
    size_t needed = 0;
    radix_sort_rows(on, nullptr, needed, buffers, rows, length);
    bytes = greater(bytes, needed);
  }
  const device_scratch<char> counters(on, bytes);

  for (size_t row = 0; row < layout.rows; row += batch_rows) {
    const size_t rows = lesser(batch_rows, layout.rows - row);
    for_each(on, rows * length,
             encode_keys<Keys, Key>{keys, row * length, order, buffers.Current()});
    radix_sort_rows(on, counters.data(), bytes, buffers, rows, length);
    for_each(on, rows * length,
             decode_keys<Output, Key>{out, row * length, order, buffers.Current()});
  }
}

}  // namespace lanewise::detail
