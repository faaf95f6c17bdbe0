// Loads, stores and storage that kernels share.
#pragma once

#include "lanewise/core/lazy.hpp"

namespace lanewise::detail {

// Room for items whose type may have no default constructor, or one that shared memory forbids.
template <class T, size_t Count>
struct uninitialized {
  alignas(T) unsigned char bytes[Count * sizeof(T)];

  LANEWISE_INLINE const T& operator[](size_t i) const {
    return reinterpret_cast<const T*>(bytes)[i];
  }
  LANEWISE_INLINE void set(size_t i, const T& value) {
    ::new (static_cast<void*>(bytes + i * sizeof(T))) T(value);
  }
};

// How a short-lived value holds an input or output: a functor inside may own memory, and must not
// be copied for each item.
template <class Access>
using borrowed = std::conditional_t<std::is_trivially_copyable_v<Access>, Access, const Access&>;

template <class Access>
struct advanced_access {
  using value_type = typename Access::value_type;

  borrowed<Access> access;
  size_t first;

  LANEWISE_INLINE auto operator[](size_t i) const { return access[first + i]; }

  template <class Value>
  LANEWISE_INLINE void store(size_t i, const Value& value) const {
    access.store(first + i, value);
  }
};

// The input or output that starts at item `first` of `access`. A GPU then reaches an array's items
// by constant offsets from one pointer, instead of by three instructions each.
template <class Access>
LANEWISE_INLINE auto advanced(const Access& access, size_t first) {
  if constexpr (is_dense<Access>) {
    return Access{access.items + first, access.count - first};
  } else {
    return advanced_access<Access>{access, first};
  }
}

// Whether an array's items move as single words, which on a GPU can carry a cache hint.
template <class Access>
concept dense_words = is_dense<Access> && number<typename Access::value_type>;

// Reads an item that is not needed again, so that it does not push what is out of the caches.
template <class Input, class Value = typename Input::value_type>
LANEWISE_INLINE Value load_once(const Input& input, size_t i) {
#ifdef __CUDA_ARCH__
  if constexpr (dense_words<Input>) {
    return bit_cast<Value>(__ldcs(reinterpret_cast<const bits_t<Value>*>(input.items) + i));
  } else
#endif
    return input[i];
}

// Starts to fetch an item of an array into a GPU's second-level cache. It may lie past the end.
template <class Input>
LANEWISE_INLINE void prefetch_item([[maybe_unused]] const Input& input, [[maybe_unused]] size_t i) {
#ifdef __CUDA_ARCH__
  if constexpr (is_dense<Input>) {
    if (i < input.size()) asm volatile("prefetch.L2 [%0];" ::"l"(input.items + i));
  }
#endif
}

// Likewise for a write.
template <class Output, class Value>
LANEWISE_INLINE void store_once(const Output& out, size_t i, const Value& value) {
#ifdef __CUDA_ARCH__
  if constexpr (dense_words<Output>) {
    __stcs(reinterpret_cast<bits_t<Value>*>(out.items) + i, bit_cast<bits_t<Value>>(value));
  } else
#endif
    out.store(i, value);
}

}  // namespace lanewise::detail
