// Loads, stores and storage that kernels share.
#pragma once

#include "lanewise/core/lazy.hpp"

namespace lanewise::detail {

// Room for items whose type may have no default constructor, or one that shared memory forbids.
template <class T, size_t Count>
struct uninitialized {
  alignas(T) unsigned char bytes[Count * sizeof(T)];

  __device__ T& operator[](size_t i) { return reinterpret_cast<T*>(bytes)[i]; }
};

// Whether an array's items can move as single words, which can carry a cache hint.
template <class Access, class T = typename Access::value_type>
concept dense_words = is_dense<Access> && number<T>;

// Reads an item that is not needed again, so that it does not push what is out of the caches.
template <class Input>
__device__ typename Input::value_type load_once(const Input& input, size_t i) {
  if constexpr (dense_words<Input>) {
    using value = typename Input::value_type;
    return bit_cast<value>(__ldcs(reinterpret_cast<const bits_t<value>*>(input.items) + i));
  } else {
    return input[i];
  }
}

// Where item `i` goes in shared memory, so that a warp meets no bank twice whether its lanes take
// neighbouring items or a run of them each.
__host__ __device__ constexpr unsigned skewed(unsigned i) { return i + i / 32; }

}  // namespace lanewise::detail
