// Sorting many segments.
//
// Keys are integers or floats. NaNs come last, also in descending order. Segments are `lw::rows` or
// `lw::ragged`, and items outside every segment are not written. Without segments, the whole array
// is one.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/offset_checks.hpp"
#include "lanewise/core/segments.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/sort/cpu.hpp"
#include "lanewise/sort/options.hpp"
#ifdef __CUDACC__
#include "lanewise/sort/gpu.cuh"
#include "lanewise/sort/group_sorter.cuh"
#endif

namespace lanewise {
namespace detail {

// Checks what every sort has, apart from its outputs. Returns the segments' layout.
template <class Output, class Executor, class Keys, class Segments>
auto check_segmented_keys(const Executor& on, argument_checks& check, const Keys& keys,
                          const Segments& segments) {
  using key = typename Keys::value_type;
  static_assert(number<key>, "lanewise: a sort's keys must be integers or floats");
  static_assert(holds_item<Output, key>, "lanewise: the output's type cannot hold every key");
  auto layout = as_layout<Executor>(check.call(), segments, "keys", keys.size());
  check.input("keys", keys);
  check.separate_input("offsets", layout);
  if constexpr (std::is_same_v<Executor, cpu>) {
    check_offsets(on, check.call(), "keys", layout, false);
  }
  return layout;
}

template <class Executor, class Keys, class Layout, class Output, class Payload = no_payload>
void run_sort(const Executor& on, const Keys& keys, const Layout& layout, bool descending,
              const Output& out, const Payload& payload = {}) {
  if (keys.size() == 0 || layout.count() == 0) return;
  const sort_order<typename Keys::value_type> order(descending);
  sort_segments(on, sort_job<Keys, Output, Payload>{keys, order, out, payload}, layout);
}

template <class Keys>
row_layout one_row(const Keys& keys) {
  return rows(1, describe(keys).size());
}

template <class T>
concept not_segments = !is_segments<std::remove_cvref_t<T>>;

}  // namespace detail

/// Sorts each segment of `keys` into the same segment of `out`, which may be `keys` itself or an
/// array under its `map`.
///
/// The result is a permutation of the keys' bits: -0.0 comes before 0.0 (after it, descending), and
/// NaNs come in a fixed order.
template <detail::executor Executor, class Keys, class Segments, class Output>
  requires detail::is_segments<Segments>
void sort(const Executor& on, const Keys& keys, const Segments& segments, Output&& out,
          sort_options options = {}) {
  const auto input = detail::as_input<Executor>(keys);
  auto output = detail::as_output<Executor>(out);
  detail::argument_checks check(on, "sort");
  const auto layout = detail::check_segmented_keys<decltype(output)>(on, check, input, segments);
  check.output_in_place("output", output, input.size());
  detail::run_sort(on, input, layout, options.descending, output);
}

/// Sorts each segment of `keys` into `sorted_keys`, and writes to `positions` where in its segment
/// each key came from. Either output may be `lw::discard`; neither may overlap the keys.
///
/// The sort is stable: keys that tie, as the two zeros and all NaNs do, keep their order. A
/// `lookup` as `positions` has its values laid out like the keys.
template <detail::executor Executor, class Keys, class Segments, class Output, class Positions>
  requires detail::is_segments<Segments>
void argsort(const Executor& on, const Keys& keys, const Segments& segments, Output&& sorted_keys,
             Positions&& positions, argsort_options options = {}) {
  const auto input = detail::as_input<Executor>(keys);
  auto output = detail::as_output<Executor>(sorted_keys);
  auto order = detail::as_output<Executor>(positions);
  static_assert(detail::holds_indices<decltype(order)>,
                "lanewise::argsort: positions must be integers");
  const bool local = !options.global_positions && !detail::is_lookup<decltype(order)>;

  detail::argument_checks check(on, "argsort");
  const auto layout = detail::check_segmented_keys<decltype(output)>(on, check, input, segments);
  const std::size_t places = local ? layout.longest() : input.size();
  check.output("sorted_keys", output, input.size());
  check.index_output("positions", order, input.size(), detail::greater(places, 1) - 1);
  check.lookup_like_keys(order, input.size());
  detail::run_sort(on, input, layout, options.descending, output,
                   detail::position_payload<decltype(order)>{order, local});
}

/// Sorts each segment of `keys` into `keys_out`, and moves each of `values` to the same place in
/// `values_out`. Either output may be an input, or an array under its `map`.
///
/// The sort is stable, as `argsort` is. Values are trivially copyable.
template <detail::executor Executor, class Keys, class Values, class Segments, class KeysOutput,
          class ValuesOutput>
  requires detail::is_segments<Segments>
void sort_by_key(const Executor& on, const Keys& keys, const Values& values,
                 const Segments& segments, KeysOutput&& keys_out, ValuesOutput&& values_out,
                 sort_options options = {}) {
  const auto input = detail::as_input<Executor>(keys);
  auto output = detail::as_output<Executor>(keys_out);
  auto from = detail::as_input<Executor>(values);
  auto to = detail::as_output<Executor>(values_out);
  detail::argument_checks check(on, "sort_by_key");
  const auto layout = detail::check_segmented_keys<decltype(output)>(on, check, input, segments);
  check.input("values", from, input.size());
  check.item_type("values_out", to, from);
  check.output_in_place("keys_out", output, input.size());
  const bool maybe_in_place = check.output_in_place("values_out", to, input.size());
  detail::run_sort(on, input, layout, options.descending, output,
                   detail::value_payload<decltype(from), decltype(to)>{from, to, maybe_in_place});
}

template <detail::executor Executor, class Keys, detail::not_segments Output>
void sort(const Executor& on, const Keys& keys, Output&& out, sort_options options = {}) {
  lanewise::sort(on, keys, detail::one_row(keys), out, options);
}

template <detail::executor Executor, class Keys, detail::not_segments Output, class Positions>
void argsort(const Executor& on, const Keys& keys, Output&& sorted_keys, Positions&& positions,
             argsort_options options = {}) {
  lanewise::argsort(on, keys, detail::one_row(keys), sorted_keys, positions, options);
}

template <detail::executor Executor, class Keys, class Values, detail::not_segments KeysOutput,
          class ValuesOutput>
void sort_by_key(const Executor& on, const Keys& keys, const Values& values, KeysOutput&& keys_out,
                 ValuesOutput&& values_out, sort_options options = {}) {
  lanewise::sort_by_key(on, keys, values, detail::one_row(keys), keys_out, values_out, options);
}

}  // namespace lanewise
