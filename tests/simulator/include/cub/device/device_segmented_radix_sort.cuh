// For unsigned keys.
#pragma once

#include <cuda_runtime.h>

namespace cub {

template <class T>
struct DoubleBuffer {
  T* d_buffers[2];
  int selector = 0;

  DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
  T* Current() { return d_buffers[selector]; }
  T* Alternate() { return d_buffers[selector ^ 1]; }
};

struct DeviceSegmentedRadixSort {
  template <std::unsigned_integral Key>
  static cudaError_t SortKeys(void* scratch, std::size_t& bytes, DoubleBuffer<Key>& keys,
                              std::size_t /*count*/, int segments, auto begins, auto ends,
                              int begin_bit, int end_bit, cudaStream_t) {
    if (scratch == nullptr) return sim::answer(&bytes, 1);
    const auto digits = [=](Key key) {
      return std::uint64_t{key} << (64 - end_bit) >> (64 - end_bit + begin_bit);
    };
    // CUB may leave the result in either buffer, so the one that a caller might overlook is used.
    keys.selector ^= 1;
    for (int i = 0; i < segments; ++i) {
      Key* const first = keys.Current() + begins[i];
      Key* const last = std::copy(keys.Alternate() + begins[i], keys.Alternate() + ends[i], first);
      std::stable_sort(first, last, [&](Key a, Key b) { return digits(a) < digits(b); });
    }
    return cudaSuccess;
  }
};

}  // namespace cub
