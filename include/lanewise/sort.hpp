// Sorting many segments.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/outputs.hpp"
#include "lanewise/core/segments.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/sort/cpu.hpp"
#ifdef __CUDACC__
#include "lanewise/sort/gpu.cuh"
#endif

namespace lanewise {

struct sort_options {
  bool descending = false;
};

/// Sorts each row of `keys` into the same row of `out`, which may be `keys` itself or an array
/// under its `map`.
///
/// Keys are integers or floats. The result is a permutation of their bits: -0.0 comes before 0.0
/// (after it, descending), and NaNs come last either way.
template <detail::executor Executor, class Keys, class Segments, class Output>
  requires detail::is_segments<Segments>
void sort(const Executor& on, const Keys& keys, const Segments& segments, Output&& out,
          sort_options options = {}) {
  static_assert(std::is_same_v<Segments, detail::row_layout>,
                "lanewise::sort: segments must be lw::rows");
  const auto input = detail::as_input<Executor>(keys);
  const auto output = detail::as_output<Executor>(out);
  using key = typename decltype(input)::value_type;
  static_assert(detail::number<key>, "lanewise::sort: keys must be integers or floats");
  static_assert(detail::holds_values<decltype(output), key>,
                "lanewise::sort: the output's type cannot hold every key");

  detail::argument_checks check(on, "sort");
  const auto layout = detail::as_layout<Executor>("sort", segments, "keys", input.size());
  check.input("keys", input);
  check.output_in_place("output", output, input.size());
  if (input.size() == 0) return;
  detail::sort_rows(on, input, layout, detail::sort_order<key>(options.descending), output);
}

/// Sorts the whole of `keys` as one row.
template <detail::executor Executor, class Keys, class Output>
  requires(!detail::is_segments<std::remove_cvref_t<Output>>)
void sort(const Executor& on, const Keys& keys, Output&& out, sort_options options = {}) {
  lanewise::sort(on, keys, rows(1, detail::describe(keys).size()), out, options);
}

}  // namespace lanewise
