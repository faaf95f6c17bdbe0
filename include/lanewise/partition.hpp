// Stable partition.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/outputs.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/partition/cpu.hpp"
#ifdef __CUDACC__
#include "lanewise/partition/gpu.cuh"
#endif

namespace lanewise {

/// Writes to `out` the items for which `predicate` holds, then the rest, both in input order, and
/// to `count` how many it held for. `out` may be `items` itself or an array under its `map`.
///
/// Items are trivially copyable; those of `lw::iota` are indices, and take any integer type that
/// holds them. The predicate must be pure, and may be called twice for an item.
template <detail::executor Executor, class Items, class Predicate, class Output, class Count>
void stable_partition(const Executor& on, const Items& items, Predicate predicate, Output&& out,
                      Count&& count) {
  const auto input = detail::as_input<Executor>(items);
  const auto output = detail::as_output<Executor>(out);
  const auto selected = detail::as_single_output<Executor>(static_cast<Count&&>(count));
  using item = typename decltype(input)::value_type;
  static_assert(std::is_trivially_copyable_v<item>,
                "lanewise::stable_partition: items must be trivially copyable");
  static_assert(detail::callable<Predicate, item>,
                "lanewise::stable_partition: the predicate cannot be called with an item");
  constexpr bool is_order =
      std::is_same_v<Items, detail::iota_input> && detail::holds_indices<decltype(output)>;
  static_assert(is_order || detail::holds_values<decltype(output), item>,
                "lanewise::stable_partition: the output's type cannot hold every item");
  static_assert(detail::holds_indices<decltype(selected)>,
                "lanewise::stable_partition: the count must be an integer");

  detail::argument_checks check(on, "stable_partition");
  check.input("items", input);
  if constexpr (is_order) check.index_type("output", output, detail::greater(input.size(), 1) - 1);
  const bool maybe_in_place = check.output_in_place("output", output, input.size());
  check.index_output("count", selected, 1, input.size());
  const detail::functor<Executor, bool, Predicate> selects{predicate};
  detail::partition_items(on, input, selects, output, selected, maybe_in_place);
}

}  // namespace lanewise
