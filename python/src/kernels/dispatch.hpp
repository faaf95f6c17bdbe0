// From run-time types to templates. Every type listed here multiplies the build's time.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "kernels/items.hpp"
#include "lanewise/core/segments.hpp"
#include "lanewise/executors.hpp"

namespace lanewise::python {

// The executor that this file is being compiled for.
#ifdef __CUDACC__
using executor = gpu;
#else
using executor = cpu;
#endif

template <class Executor>
inline constexpr bool is_gpu = std::is_same_v<Executor, gpu>;

template <class T>
constexpr element element_of() {
  constexpr int step = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  if constexpr (std::is_same_v<T, item_bits>) {
    return element::complex128;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr element narrowest = std::is_signed_v<T> ? element::int8 : element::uint8;
    return static_cast<element>(static_cast<int>(narrowest) + step);
  } else if constexpr (sizeof(T) == 2) {
    return std::is_same_v<T, float16> ? element::float16 : element::bfloat16;
  } else {
    return sizeof(T) == 4 ? element::float32 : element::float64;
  }
}

// The calls convert their arguments so that this is never reached.
[[noreturn]] inline void no_kernel() {
  throw std::logic_error("lanewise: no kernel was compiled for these types");
}

// Calls `use(T{})` with the one of `Types` that `type` names.
template <class... Types, class Use>
void with_type(element type, const Use& use) {
  if (!((type == element_of<Types>() && (use(Types{}), true)) || ...)) no_kernel();
}

template <class Use>
void with_key(element type, const Use& use) {
  with_type<int32_t, uint32_t, float, int64_t, uint64_t, double>(type, use);
}

template <class Use>
void with_index(element type, const Use& use) {
  with_type<int32_t, int64_t>(type, use);
}

template <class Use>
void with_word(element type, const Use& use) {
  with_type<std::uint8_t, std::uint16_t, uint32_t, uint64_t, item_bits>(type, use);
}

inline auto as_ragged(const segments& given) {
  return ragged(std::span(given.offsets, given.count + 1));
}

template <class Use>
void with_segments(const segments& given, const Use& use) {
  if (given.offsets != nullptr) return use(as_ragged(given));
  use(rows(given.count, given.length));
}

template <size_t Length, class Body>
struct run_of {
  Body body;
  size_t count;

  LANEWISE_INLINE void operator()(size_t run) const {
    const size_t begin = run * Length;
    body(begin, Length == 1 ? begin + 1 : detail::lesser(begin + Length, count));
  }
};

// Calls `body(begin, end)` on runs that cover [0, count): a loop's worth on the CPU, and on the GPU
// one item, so that neighbouring threads touch neighbouring memory.
template <class Executor, class Body>
void for_each_run(const Executor& on, size_t count, const Body& body) {
  constexpr size_t length = is_gpu<Executor> ? 1 : 64;
  detail::for_each(on, detail::divide_up(count, length), run_of<length, Body>{body, count});
}

}  // namespace lanewise::python
