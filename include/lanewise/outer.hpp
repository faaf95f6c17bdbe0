// The Cartesian product: a functor applied to every pair.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/outputs.hpp"
#include "lanewise/executors.hpp"
#include "lanewise/outer/cpu.hpp"
#include "lanewise/outer/sum.hpp"
#ifdef __CUDACC__
#include "lanewise/outer/gpu.cuh"
#endif

namespace lanewise {

/// Which pairs a reduction brings together.
enum class over : std::uint8_t { all };

namespace detail {

// What `f` makes of a pair. A __device__ lambda hides that from the host, which then takes it to
// be the output's type.
template <class F, class A, class B, class Output>
constexpr auto pair_result() {
  if constexpr (hides_result<F> && !std::is_void_v<typename Output::value_type>) {
    return std::type_identity<typename Output::value_type>{};
  } else {
    return std::type_identity<result_t<F, typename A::value_type, typename B::value_type>>{};
  }
}

// Whether `Result` is the int that C++ makes of narrower integers, and the output is an integer as
// wide as those were.
template <class Result, class A, class B, class Output>
constexpr bool undoes_promotion() {
  constexpr size_t widest = greater(sizeof(typename A::value_type), sizeof(typename B::value_type));
  return std::is_same_v<Result, int> && holds_indices<Output> &&
         sizeof(stored_t<Output, int>) >= lesser(widest, sizeof(int));
}

}  // namespace detail

/// Writes `f(a[i], b[j])` to `out[i * b.size() + j]`, for every i and j.
///
/// The output's type must hold what `f` returns. The exception is `int`, which C++ makes of any
/// arithmetic on narrower integers: it is converted, as by assignment, to an integer output that is
/// as wide as the inputs or as an `int`.
template <detail::executor Executor, class A, class B, class F, class Output>
void outer(const Executor& on, const A& a, const B& b, F f, Output&& out) {
  const auto left = detail::as_input<Executor>(a);
  const auto right = detail::as_input<Executor>(b);
  const auto output = detail::as_output<Executor>(out);
  using result = typename decltype(detail::pair_result<F, decltype(left), decltype(right),
                                                       decltype(output)>())::type;
  static_assert(
      detail::holds_values<decltype(output), result> ||
          detail::undoes_promotion<result, decltype(left), decltype(right), decltype(output)>(),
      "lanewise::outer: the output's type cannot hold what the functor returns; cast "
      "in the functor if that loss is meant");

  detail::argument_checks check(on, "outer");
  const std::size_t pairs = detail::checked_product("outer", left.size(), right.size());
  check.input("a", left);
  check.input("b", right);
  check.output("output", output, pairs);
  if (pairs == 0) return;
  detail::store_pairs(on, left, right, detail::functor<Executor, result, F>{f}, output);
}

/// Writes to `total`, an output of one item, the sum of `f(a[i], b[j])` over every i and j. The
/// pairs are never stored. The sum of no pairs is 0.
template <detail::executor Executor, class A, class B, class F, class T, class Total>
void outer_reduce(const Executor& on, const A& a, const B& b, F f, sum<T> /*reducer*/,
                  over /*pairs*/, Total&& total) {
  const auto left = detail::as_input<Executor>(a);
  const auto right = detail::as_input<Executor>(b);
  const auto output = detail::as_single_output<Executor>(static_cast<Total&&>(total));
  using term = detail::result_t<F, typename decltype(left)::value_type,
                                typename decltype(right)::value_type>;
  using summation = detail::summation<T, term, decltype(output)>;

  detail::argument_checks check(on, "outer_reduce");
  detail::checked_product("outer_reduce", left.size(), right.size());
  check.input("a", left);
  check.input("b", right);
  check.output("total", output, 1);
  detail::sum_pairs<summation>(on, left, right, detail::functor<Executor, term, F>{f}, output);
}

}  // namespace lanewise
