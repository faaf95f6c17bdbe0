// Arrays in memory, as the small values that kernels take.
//
// Whatever a kernel reads has `value_type`, `size()` and `operator[]`. Whatever it writes has
// `value_type` and `store(position, value)`. Both show their memory to the checks through
// `visit(visitor)`, which calls `visitor.touch(footprint)`.
#pragma once

#include <new>
#include <type_traits>

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/core/footprint.hpp"
#include "lanewise/core/functor.hpp"

namespace lanewise::detail {

// Assignment that also serves a trivially copyable type with const members.
template <class T>
LANEWISE_INLINE void assign(T& to, const std::type_identity_t<T>& value) {
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_trivially_copy_assignable_v<T>) {
    ::new (static_cast<void*>(&to)) T(value);
  } else {
    to = value;
  }
}

template <class T>
struct dense_array {
  using value_type = std::remove_const_t<T>;
  static constexpr bool writable = !std::is_const_v<T>;

  T* items;
  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }
  LANEWISE_INLINE value_type operator[](size_t i) const { return items[i]; }
  LANEWISE_INLINE void store(size_t i, const value_type& value) const {
    detail::assign(items[i], value);
  }

  void visit(auto& visitor) const {
    visitor.touch(footprint{items, sizeof(T), alignof(T), count, 1, count * sizeof(T)});
  }
};

template <class T>
inline constexpr bool is_dense = false;
template <class T>
inline constexpr bool is_dense<dense_array<T>> = true;

// Items are numbered row by row, skipping the padding.
template <class T>
struct pitched_array {
  using value_type = std::remove_const_t<T>;
  static constexpr bool writable = !std::is_const_v<T>;

  T* items;
  size_t pitch;
  size_t rows;
  size_t length;
  divisor by_length;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return rows * length; }
  LANEWISE_INLINE value_type operator[](size_t i) const { return *address(i); }
  LANEWISE_INLINE void store(size_t i, const value_type& value) const {
    detail::assign(*address(i), value);
  }

  [[nodiscard]] LANEWISE_INLINE T* address(size_t i) const {
    using byte = std::conditional_t<writable, char, const char>;
    const size_t padding = i / by_length * (pitch - length * sizeof(T));
    return reinterpret_cast<T*>(reinterpret_cast<byte*>(items + i) + padding);
  }

  void visit(auto& visitor) const {
    visitor.touch(footprint{items, sizeof(T), alignof(T), length, rows, pitch});
  }
};

template <class T>
inline constexpr bool is_pitched = false;
template <class T>
inline constexpr bool is_pitched<pitched_array<T>> = true;

// An iterator is user code, like a functor, so it too is run through the backend.
template <class Executor, class Iterator, class Value>
struct iterator_array {
  using value_type = Value;
  static constexpr bool writable = requires(Iterator at, const Value& value) { *at = value; };

  Iterator first;
  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }

  LANEWISE_EITHER_SIDE
  LANEWISE_INLINE Value operator[](size_t i) const {
    return backend<Executor>::template read<Value>(first, static_cast<std::ptrdiff_t>(i));
  }

  LANEWISE_EITHER_SIDE
  LANEWISE_INLINE void store(size_t i, const Value& value) const {
    backend<Executor>::write(first, static_cast<std::ptrdiff_t>(i), value);
  }

  void visit(auto& visitor) const { visitor.touch(unseen_footprint{}); }
};

}  // namespace lanewise::detail
