// Flat arrays whose type is known only at run time: what the calls hand to the kernels.
//
// Kernels know nothing of Python. Each is a template over the executor, declared in a header and
// defined in a file that g++ compiles for the CPU and nvcc for the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lanewise {

struct cpu;
struct gpu;

namespace python {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

enum class element : std::uint8_t {
  boolean,
  uint8,
  uint16,
  uint32,
  uint64,
  int8,
  int16,
  int32,
  int64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128,
  time,    // NumPy's datetime64 or timedelta64
  opaque,  // any other of NumPy's types, which can only be moved
};

constexpr bool is_unsigned(element type) { return type <= element::uint64; }
constexpr bool is_number(element type) { return type <= element::float64; }
constexpr bool is_float(element type) { return type >= element::float16 && is_number(type); }
constexpr bool is_integer(element type) { return type >= element::uint8 && type <= element::int64; }

// Of any type but `opaque`.
constexpr size_t bytes_of(element type) {
  constexpr std::uint8_t bytes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16, 8};
  return bytes[static_cast<int>(type)];
}

// The type in which kernels take keys: one of the six of 32 or 64 bits.
constexpr element widened(element type) {
  if (type == element::time) return element::int64;
  if (bytes_of(type) >= 4) return type;
  return is_float(type) ? element::float32 : element::int32;
}

// Whether every number of type `from` is also one of type `to`.
constexpr bool holds(element to, element from) {
  if (from == to || from == element::boolean) return true;
  if (bytes_of(to) <= bytes_of(from)) return false;
  return is_float(to) || (!is_float(from) && (is_unsigned(from) || !is_unsigned(to)));
}

// The type as which items of up to 16 bytes are moved. `bytes` is a power of two.
constexpr element word_of(size_t bytes) {
  switch (bytes) {
    case 1: return element::uint8;
    case 2: return element::uint16;
    case 4: return element::uint32;
    case 8: return element::uint64;
    default: return element::complex128;
  }
}

// The widest word that divides `bytes`.
constexpr element widest_word(size_t bytes) { return word_of((bytes | 16) & -(bytes | 16)); }

struct items {
  void* data = nullptr;
  size_t count = 0;
  element type = element::int64;

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(data), count};
  }

  [[nodiscard]] size_t bytes() const { return count * bytes_of(type); }

  [[nodiscard]] items part(size_t first, size_t length) const {
    return {static_cast<char*>(data) + first * bytes_of(type), length, type};
  }
};

// The bits of one item of up to 16 bytes.
struct alignas(8) item_bits {
  unsigned char bytes[16];
};

// `count` segments: between int64 `offsets`, or without those, rows of `length`.
struct segments {
  size_t count = 1;
  size_t length = 0;
  const int64_t* offsets = nullptr;
};

}  // namespace python
}  // namespace lanewise
