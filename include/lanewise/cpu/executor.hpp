// The CPU executor.
#pragma once

#include <cstddef>

#include "lanewise/core/functor.hpp"

namespace lanewise {

/// Runs a call on the CPU. The call returns when its work is done.
struct cpu {
  /// The most threads to use; 0 takes OpenMP's default. Small inputs stay on the calling thread.
  int threads = 0;
};

namespace detail {

// Whether `pointer` is a CUDA device's own memory. Never loads or starts CUDA.
bool is_device_memory(const void* pointer);

template <>
struct backend<cpu> {
  static constexpr bool takes_variables = true;

  template <class F>
  static constexpr bool admit() {
    static_assert(!is_device_lambda<F>, "lanewise: lw::cpu cannot call a __device__ lambda");
    return true;
  }

  template <class Result, class F, class... Arguments>
  static Result call(F& f, const Arguments&... arguments) {
    return static_cast<Result>(f(arguments...));
  }

  template <class Value, class Iterator>
  static Value read(const Iterator& first, std::ptrdiff_t i) {
    return *(first + i);
  }

  template <class Iterator, class Value>
  static void write(const Iterator& first, std::ptrdiff_t i, const Value& value) {
    *(first + i) = value;
  }

  static const char* obstacle(const cpu& /*on*/, const void* pointer) {
    return is_device_memory(pointer) ? " is device memory, expected memory that the CPU can reach"
                                     : nullptr;
  }
};

}  // namespace detail
}  // namespace lanewise
