// The Cartesian product: a functor applied to every pair, and stored, reduced or filtered.
//
// With `lw::by_segment` on both sides, segment s of `a` meets only segment s of `b`.
#pragma once

#include "lanewise/executors.hpp"
#include "lanewise/outer/arguments.hpp"
#include "lanewise/outer/cpu_reduce.hpp"
#include "lanewise/outer/cpu_select.hpp"
#include "lanewise/outer/cpu_store.hpp"
#ifdef __CUDACC__
#include "lanewise/outer/gpu.cuh"
#endif

namespace lanewise {

/// Writes `f(a[i], b[j])` to `out[i * b.size() + j]`, for every i and j. The products of segments
/// follow each other in `out`.
///
/// `out` has room for exactly the pairs. The GPU cannot count those of ragged segments without
/// waiting, and there stops writing at the end of `out`.
///
/// The output's type must hold what `f` returns. The exception is `int`, which C++ makes of any
/// arithmetic on narrower integers: it is converted, as by assignment, to an integer output that is
/// as wide as the inputs or as an `int`.
template <detail::executor Executor, class A, class B, class F, class Output>
void outer(const Executor& on, const A& a, const B& b, F f, Output&& out) {
  auto output = detail::as_output<Executor>(out);
  detail::argument_checks check(on, "outer");
  auto pairs =
      detail::check_product<void, typename decltype(output)::value_type>(on, check, a, b, f);
  detail::check_stored_type<decltype(pairs), decltype(output)>();
  check.output("output", output, pairs.even ? pairs.most_pairs() : detail::room_in(output));
  detail::store_pairs(on, pairs, output, detail::no_offsets{});
}

/// For segments: also writes to `offsets` where the product of each starts, and lastly the number
/// of pairs, as `lw::ragged` takes them. `out` may then have any size, or be `lw::discard`.
template <detail::executor Executor, class A, class B, class F, class Output, class Offsets>
void outer(const Executor& on, const A& a, const B& b, F f, Output&& out, Offsets&& offsets) {
  auto output = detail::as_output<Executor>(out);
  auto starts = detail::as_output<Executor>(offsets);
  detail::argument_checks check(on, "outer");
  auto pairs =
      detail::check_product<void, typename decltype(output)::value_type>(on, check, a, b, f);
  detail::check_stored_type<decltype(pairs), decltype(output)>();
  static_assert(pairs.batched, "lanewise::outer: offsets are for sides that are lw::by_segment");
  static_assert(detail::holds_indices<decltype(starts)>,
                "lanewise::outer: offsets must be integers");
  check.output("output", output, detail::room_in(output));
  check.index_output("the output's offsets", starts, pairs.segments() + 1, pairs.most_pairs());
  detail::store_pairs(on, pairs, output, starts);
}

/// Reduces `f(a[i], b[j])` without storing the pairs, by `lw::sum`, `min`, `max`, `argmin`,
/// `argmax` or `reducer`. `over::a` gives a result for each item of `b` and `over::b` for each item
/// of `a`. `over::all` gives one for each segment, or without segments an output of one item; its
/// positions are `i * columns + j`.
///
/// The sum of no pairs is 0. `min`, `max`, `argmin` and `argmax` refuse an empty side, and in an
/// empty ragged segment give the type's largest or lowest value, or -1.
template <detail::executor Executor, class A, class B, class F, class Reducer,
          detail::one_of<over::a_type, over::b_type, over::all_type> Over, class Output>
void outer_reduce(const Executor& on, const A& a, const B& b, F f, Reducer reducer, Over /*over*/,
                  Output&& out, outer_options options = {}) {
  constexpr bool whole = std::is_same_v<Over, over::all_type>;
  detail::argument_checks check(on, "outer_reduce");
  const auto pairs = detail::check_product<void, void>(on, check, a, b, f);
  const auto reduce = [&](const auto& rows, const char* reduced, const auto& output) {
    detail::reduce_pairs(
        on, rows,
        detail::check_reduction<whole>(on, check, rows, reducer, reduced, output, options));
  };
  if constexpr (whole) {
    reduce(pairs, "b", detail::as_single_output<Executor>(static_cast<Output&&>(out)));
  } else if constexpr (std::is_same_v<Over, over::b_type>) {
    reduce(pairs, "b", detail::as_output<Executor>(out));
  } else {
    reduce(pairs.transposed(), "a", detail::as_output<Executor>(out));
  }
}

/// Writes to `i` and `j` the positions of the pairs for which `predicate(a[i], b[j])` holds, in row
/// order, and to `count`, an output of one item, how many there are. `i` and `j` may have any size:
/// writing stops at the end of one that is short, and `count` is still the full number.
template <detail::executor Executor, class A, class B, class Predicate, class Rows, class Columns,
          class Count>
void outer_select(const Executor& on, const A& a, const B& b, Predicate predicate, Rows&& i,
                  Columns&& j, Count&& count, outer_options options = {}) {
  auto rows = detail::as_output<Executor>(i);
  auto columns = detail::as_output<Executor>(j);
  auto selected = detail::as_single_output<Executor>(static_cast<Count&&>(count));
  static_assert(detail::holds_indices<decltype(selected)>,
                "lanewise: the count must be an integer");

  detail::argument_checks check(on, "outer_select");
  const auto pairs = detail::check_product<bool, bool>(on, check, a, b, predicate);
  detail::check_positions(on, check, "i", rows, pairs.rows, pairs.a.size(), options);
  detail::check_positions(on, check, "j", columns, pairs.columns, pairs.b.size(), options);
  check.output("i", rows, detail::room_in(rows));
  check.output("j", columns, detail::room_in(columns));
  check.index_output("count", selected, 1, pairs.most_pairs());
  detail::select_pairs(
      on, pairs,
      detail::pair_list<decltype(rows), decltype(columns), decltype(selected)>{
          {rows, options.global_positions}, {columns, options.global_positions}, selected});
}

}  // namespace lanewise
