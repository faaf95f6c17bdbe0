#include "gpu/sorted_keys.cuh"

#include "lanewise/sort.hpp"

namespace lanewise::bench {

template <class T>
void sort_each_row(const device_array<T>& keys, size_t length) {
  lw::sort(on, keys, lw::rows(keys.size() / length, length), keys);
}

template void sort_each_row(const device_array<float>&, size_t);
template void sort_each_row(const device_array<double>&, size_t);
template void sort_each_row(const device_array<std::int32_t>&, size_t);
template void sort_each_row(const device_array<std::int64_t>&, size_t);

}  // namespace lanewise::bench
