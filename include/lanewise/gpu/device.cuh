// The limits of the current device.
#pragma once

#include "lanewise/gpu/executor.cuh"

namespace lanewise::detail {

inline size_t device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, current_device()), "asking the device");
  return static_cast<size_t>(value);
}

inline size_t multiprocessors() { return device_attribute(cudaDevAttrMultiProcessorCount); }

inline size_t most_shared_bytes() {
  return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

}  // namespace lanewise::detail
