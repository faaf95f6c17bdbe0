// The shared memory whose size a launch sets. The tests' simulator replaces this one header, so
// kernels declare no `extern __shared__` array of their own.
#pragma once

namespace lanewise::detail {

template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  static_assert(alignof(T) <= alignof(uint4));
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

}  // namespace lanewise::detail
