// Moving runs of items between any input or output and plain memory, in loops that vectorise.
//
// These are steps for the body of `vectorized`.
#pragma once

#include <new>
#include <type_traits>

#include "lanewise/core/memory_access.hpp"

namespace lanewise::detail {

// Calls `body(pointer, offset, count)` on each row's share of the `count` items from `first`, which
// spares the items a division each.
template <class T, class Body>
void for_each_row_piece(const pitched_array<T>& array, size_t first, size_t count,
                        const Body& body) {
  using byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  const auto [items, pitch, rows, length, by_length] = array;
  size_t row = first / by_length;
  size_t column = first - row * length;
  for (size_t done = 0; done < count; ++row, column = 0) {
    const size_t piece = lesser(length - column, count - done);
    body(reinterpret_cast<T*>(reinterpret_cast<byte*>(items) + row * pitch) + column, done, piece);
    done += piece;
  }
}

// Starts to fetch what lies `bytes` after `start`, which may be past the end of its array.
inline void prefetch_at(const void* start, size_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(start) + bytes;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as a pointer, the sum would be undefined
  __builtin_prefetch(reinterpret_cast<const void*>(address));
}

// Starts to fetch the `count` items from `first`, or a few pages of them. Work in tiles leaves the
// memory idle between one tile's move and the next, and the CPU's own prefetcher loses its track.
template <class Access>
void prefetch_run(const Access& access, size_t first, size_t count) {
  if constexpr (is_dense<Access>) {
    constexpr size_t size = sizeof(typename Access::value_type);
    const size_t bytes = lesser(fitting(access, first, count) * size, 8192);
    const auto* start = reinterpret_cast<const char*>(access.items + lesser(first, access.size()));
    for (size_t i = 0; i < bytes; i += 64) __builtin_prefetch(start + i, 0, 2);
  }
}

// Sets `to[i]` to `value(i)`, which must not read `to`.
template <class T, class Value>
void generate(T* __restrict to, size_t count, const Value& value) {
  for (size_t i = 0; i < count; ++i) detail::assign(to[i], static_cast<T>(value(i)));
}

// Sets `to[i]` to `convert(input[first + i])`.
template <class Input, class T, class Convert>
void load_run(const Input& input, size_t first, size_t count, T* to, const Convert& convert) {
  if constexpr (is_pitched<Input>) {
    for_each_row_piece(input, first, count, [&](const auto* from, size_t offset, size_t piece) {
      generate(to + offset, piece, [&](size_t i) { return convert(from[i]); });
    });
  } else {
    generate(to, count, [&](size_t i) { return convert(input[first + i]); });
  }
}

// Stores `value(i)`, which must not read `out`, at position `first + i`.
template <class Output, class Value>
void store_run(const Output& out, size_t first, size_t count, const Value& value) {
  if constexpr (is_dense<Output>) {
    generate(out.items + first, count, value);
  } else if constexpr (is_pitched<Output>) {
    for_each_row_piece(out, first, count, [&](auto* to, size_t offset, size_t piece) {
      generate(to, piece, [&](size_t i) { return value(offset + i); });
    });
  } else {
    for (size_t i = 0; i < count; ++i) store(out, first + i, value(i));
  }
}

// Room on the stack for trivially copyable items, which need no default constructor.
template <class T, size_t Capacity>
class tile {
 public:
  T* data() { return reinterpret_cast<T*>(bytes_); }

 private:
  alignas(greater(alignof(T), 64)) unsigned char bytes_[Capacity * sizeof(T)];
};

// Holds up to `Capacity` items of an input, so that reading them again is cheap.
template <class Input, size_t Capacity>
class input_window {
  using item = typename Input::value_type;
  static constexpr bool copies = !is_dense<Input> && std::is_trivially_copyable_v<item>;

 public:
  // The `count` items from `first`, numbered from 0. A pointer if they are trivially copyable.
  auto load(const Input& input, size_t first, size_t count) {
    if constexpr (is_dense<Input>) {
      return static_cast<const item*>(input.items + first);
    } else if constexpr (copies) {
      load_run(input, first, count, items_.data(), [](const item& same) { return same; });
      return static_cast<const item*>(items_.data());
    } else {
      return advanced(input, first);
    }
  }

 private:
  tile<item, copies ? Capacity : 1> items_;
};

}  // namespace lanewise::detail
