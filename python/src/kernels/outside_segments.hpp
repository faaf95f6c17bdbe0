// The items before the first segment and after the last, which the library's sorts do not write.
#pragma once

#include "kernels/dispatch.hpp"
#include "lanewise/core/outputs.hpp"

namespace lanewise::python::kernels {

template <class Input, class Output>
struct copy_outside {
  detail::ragged_layout<detail::dense_array<const int64_t>> layout;
  Input from;
  Output to;
  size_t workers;

  LANEWISE_INLINE void operator()(size_t worker) const {
    const size_t end = layout.offset(layout.count());
    for (size_t i = worker; i < layout.offset(0); i += workers) detail::store(to, i, from[i]);
    for (size_t i = end + worker; i < layout.items; i += workers) detail::store(to, i, from[i]);
  }
};

// The host cannot see how many there are, so the workers are few enough to cost little for none.
template <class Executor, class Input, class T>
void copy_outside_segments(const Executor& on, const segments& given, const Input& from,
                           std::span<T> to) {
  if (given.offsets == nullptr) return;
  const size_t workers = detail::lesser(to.size(), is_gpu<Executor> ? size_t{1} << 16 : 1);
  auto input = detail::as_input<Executor>(from);
  auto output = detail::as_output<Executor>(to);
  const auto layout = detail::as_layout<Executor>("", as_ragged(given), "keys", to.size());
  detail::for_each(on, workers,
                   copy_outside<decltype(input), decltype(output)>{layout, input, output, workers});
}

}  // namespace lanewise::python::kernels
