// What the three reductions share. Each has its own file, so that they compile side by side.
#pragma once

#include "kernels/outer_terms.hpp"

namespace lanewise::python::kernels {

struct store_result {
  void* out;
  uint64_t flip;
  uint64_t bias;

  template <class T>
  LANEWISE_INLINE void operator()(int64_t i, T value) const {
    static_cast<bits_t<T>*>(out)[i] =
        static_cast<bits_t<T>>((bit_cast<bits_t<T>>(value) ^ flip) - bias);
  }
};

template <class Executor, class Reducer, class Over>
void reduce(const Executor& on, const product& pairs, Reducer reducer, Over over,
            const reduced& result) {
  const auto out = sink(store_result{result.out.data, result.flip, result.bias});
  with_terms(pairs, [&](const auto& a, const auto& b, const auto& term) {
    outer_reduce(on, a, b, term, reducer, over, out);
  });
}

}  // namespace lanewise::python::kernels
