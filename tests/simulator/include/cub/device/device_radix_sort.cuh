#pragma once

#include <cub/device/device_segmented_radix_sort.cuh>

namespace cub {

struct DeviceRadixSort {
  static cudaError_t SortKeys(void* scratch, std::size_t& bytes, auto& keys, std::size_t count,
                              int begin_bit, int end_bit, cudaStream_t stream) {
    const std::size_t ends[] = {0, count};
    return DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, count, 1, ends, ends + 1,
                                              begin_bit, end_bit, stream);
  }
};

}  // namespace cub
