// Moving items by index.
//
// Items are trivially copyable, and indices are integers of any type. No output may overlap an
// input.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/permute/cpu.hpp"
#include "lanewise/permute/scatter.hpp"
#ifdef __CUDACC__
#include "lanewise/permute/gpu.cuh"
#endif

namespace lanewise {
namespace detail {

template <class Executor, class Indices>
auto as_indices(const Indices& indices) {
  auto input = as_input<Executor>(indices);
  static_assert(index_integer<typename decltype(input)::value_type>,
                "lanewise: indices must be integers");
  return input;
}

}  // namespace detail

/// Sets `out[i]` to `values[indices[i]]`, or to `fill` where the index lies outside `values`.
template <detail::executor Executor, class Values, class Indices, class Output, class Fill>
void gather(const Executor& on, const Values& values, const Indices& indices, Output&& out,
            Fill fill) {
  const auto from = detail::as_indices<Executor>(indices);
  const auto found = lookup(values, out, fill).template bind<Executor>("gather");
  static_assert(std::is_trivially_copyable_v<typename decltype(found.values)::value_type>,
                "lanewise::gather: values must be trivially copyable");

  detail::argument_checks check(on, "gather");
  check.input("values", found.values);
  check.input("indices", from);

  check.output("output", found.out, from.size());
  detail::move_items(on, from.size(), detail::gathering{from, found});
}

/// Sets `out[indices[i]]` to `values[i]`, and leaves the rest of `out` alone. Where an index
/// repeats, one of its values wins, whole; a sink is given them all.
///
/// The CPU refuses an index outside `out`. The GPU skips it; see `validate`.
template <detail::executor Executor, class Values, class Indices, class Output>
void scatter(const Executor& on, const Values& values, const Indices& indices, Output&& out) {
  auto input = detail::as_input<Executor>(values);
  const auto to = detail::as_indices<Executor>(indices);
  auto output = detail::as_output<Executor>(out);
  detail::argument_checks check(on, "scatter");
  check.input("values", input);
  check.input("indices", to, input.size());
  check.item_type("output", output, input);
  check.output("output", output, detail::room_in(output));
  const std::size_t limit = detail::lesser(detail::room_in(output), detail::most_items);
  if constexpr (std::is_same_v<Executor, cpu>)
    detail::check_indices(on, "scatter", "indices", to, limit);
  detail::scatter_items(on, detail::scattering{input, to, limit, output});
}

/// Sets `out[order[i]]` to i, where `order` holds each of 0 to its size - 1 once.
///
/// The CPU refuses any other `order`. On the GPU, some of `out` is then not written.
template <detail::executor Executor, class Order, class Output>
void invert_permutation(const Executor& on, const Order& order, Output&& out) {
  const auto to = detail::as_indices<Executor>(order);
  auto output = detail::as_output<Executor>(out);
  static_assert(detail::holds_indices<decltype(output)>,
                "lanewise::invert_permutation: the output must hold integers");

  detail::argument_checks check(on, "invert_permutation");
  check.input("order", to);
  check.index_output("output", output, to.size(), detail::greater(to.size(), 1) - 1);
  if constexpr (std::is_same_v<Executor, cpu>)
    detail::check_permutation(on, check.call(), "order", to);
  detail::move_items(on, to.size(), detail::scattering{iota(to.size()), to, to.size(), output});
}

}  // namespace lanewise
