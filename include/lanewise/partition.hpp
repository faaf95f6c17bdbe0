// Stable partition: into two groups, or into many.
//
// Items are trivially copyable; those of `lw::iota` are indices, and take any integer type that
// holds them. A predicate is `lw::mask(flags)`, or a pure functor that may be called twice for an
// item. `count` is an output of one item.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/partition/cpu.hpp"
#include "lanewise/partition/cpu_buckets.hpp"
#ifdef __CUDACC__
#include "lanewise/partition/gpu.cuh"
#include "lanewise/partition/gpu_buckets.cuh"
#endif

namespace lanewise {
namespace detail {

// What the splits into two groups have in common: the items, their selector and the count.
template <class Executor, class Items, class Predicate, class Count>
class split_call {
  using input = decltype(as_input<Executor>(std::declval<const Items&>()));

 public:
  split_call(const Executor& on, const char* name, const Items& given, const Predicate& predicate,
             Count&& given_count)
      : check(on, name),
        items(as_input<Executor>(given)),
        selector(as_selector<Executor, typename input::value_type>(predicate)),
        count(as_single_output<Executor>(static_cast<Count&&>(given_count))) {
    static_assert(holds_indices<decltype(count)>, "lanewise: the count must be an integer");
    check.input("items", items);
    if constexpr (is_mask<Predicate>) check.input("mask", selector.flags, items.size());
    check.index_output("count", count, 1, items.size());
  }

  argument_checks check;
  input items;
  decltype(as_selector<Executor, typename input::value_type>(std::declval<Predicate>())) selector;
  decltype(as_single_output<Executor>(std::declval<Count>())) count;
};

}  // namespace detail

/// Writes to `out` the items for which `predicate` holds, then the rest, both in input order, and
/// to `count` how many it held for. `out` may be `items` itself or an array under its `map`.
template <detail::executor Executor, class Items, class Predicate, class Output, class Count>
void stable_partition(const Executor& on, const Items& items, Predicate predicate, Output&& out,
                      Count&& count) {
  detail::split_call<Executor, Items, Predicate, Count> call(
      on, "stable_partition", items, predicate, static_cast<Count&&>(count));
  const auto output = detail::as_output<Executor>(out);
  call.check.item_type("output", output, call.items);
  const bool maybe_in_place = call.check.output_in_place("output", output, call.items.size());
  detail::partition_items(on, call.items, call.selector, output, call.count, maybe_in_place);
}

/// Writes to `selected` the items for which `predicate` holds and to `rest` the others, both in
/// input order, and to `count` how many it held for. The outputs may have any size: writing stops
/// at the end of one that is short, and `count` is still the full number.
template <detail::executor Executor, class Items, class Predicate, class Selected, class Rest,
          class Count>
void stable_partition_copy(const Executor& on, const Items& items, Predicate predicate,
                           Selected&& selected, Rest&& rest, Count&& count) {
  detail::split_call<Executor, Items, Predicate, Count> call(
      on, "stable_partition_copy", items, predicate, static_cast<Count&&>(count));
  const auto first = detail::as_output<Executor>(selected);
  const auto second = detail::as_output<Executor>(rest);
  call.check.item_type("selected", first, call.items);
  call.check.item_type("rest", second, call.items);
  call.check.output("selected", first, detail::room_in(first));
  call.check.output("rest", second, detail::room_in(second));
  detail::split_items(on, call.items, call.selector, first, second, call.count, false);
}

/// `stable_partition_copy` without the rest. `out` may also be `items` itself or an array under its
/// `map`. What lies in it after the selected items is not written.
template <detail::executor Executor, class Items, class Predicate, class Output, class Count>
void select(const Executor& on, const Items& items, Predicate predicate, Output&& out,
            Count&& count) {
  detail::split_call<Executor, Items, Predicate, Count> call(on, "select", items, predicate,
                                                             static_cast<Count&&>(count));
  const auto output = detail::as_output<Executor>(out);
  call.check.item_type("output", output, call.items);
  const bool maybe_in_place = call.check.output_in_place("output", output, detail::room_in(output));
  detail::split_items(on, call.items, call.selector, output, discard, call.count, maybe_in_place);
}

/// Writes to `out` the items whose bucket is 0, then those whose bucket is 1, and so on, each group
/// in input order. `buckets[i]` is the bucket of item i, from 0 to `k - 1`; `k` is at most 2^32.
/// The `k + 1` `offsets` say where each group starts, as `lw::ragged` takes them.
///
/// The CPU refuses a bucket out of range. The GPU puts its item in the last group; see `validate`.
template <detail::executor Executor, class Items, class Buckets, class Output, class Offsets>
void partition_by(const Executor& on, const Items& items, const Buckets& buckets, std::size_t k,
                  Output&& out, Offsets&& offsets) {
  const auto input = detail::as_input<Executor>(items);
  auto bucket_of = detail::as_input<Executor>(buckets);
  const auto output = detail::as_output<Executor>(out);
  auto starts = detail::as_output<Executor>(offsets);
  static_assert(detail::integer<typename decltype(bucket_of)::value_type>,
                "lanewise::partition_by: buckets must be integers");
  static_assert(detail::holds_indices<decltype(starts)>,
                "lanewise::partition_by: offsets must be integers");

  detail::argument_checks check(on, "partition_by");
  const std::size_t least = input.size() == 0 ? 0 : 1;
  if (k < least || k > std::size_t{1} << 32) {
    detail::refuse(check.call(), "k is ", static_cast<std::int64_t>(k), ", expected ", least,
                   " to 2^32");
  }
  check.input("items", input);
  check.input("buckets", bucket_of, input.size());
  check.item_type("output", output, input);
  check.output("output", output, input.size());
  check.index_output("offsets", starts, k + 1, input.size());
  detail::split_by_bucket(on, input, bucket_of, k, output, starts);
}

}  // namespace lanewise
