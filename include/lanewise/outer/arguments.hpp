// From the arguments of the product's calls to what the back ends take, with their checks.
#pragma once

#include "lanewise/core/checks.hpp"
#include "lanewise/core/offset_checks.hpp"
#include "lanewise/core/segments.hpp"
#include "lanewise/outer/extreme.hpp"
#include "lanewise/outer/sum.hpp"

namespace lanewise::detail {

template <class Items, class Layout>
struct side {
  Items items;
  Layout layout;
};

template <class Executor, class Items>
auto check_side(const Executor& /*on*/, argument_checks& check, const char* name,
                const Items& given) {
  const auto items = as_input<Executor>(given);
  check.input(name, items);
  return side<decltype(as_input<Executor>(given)), whole_layout>{items, {items.size()}};
}

template <class Executor, class Items, class Segments>
auto check_side(const Executor& on, argument_checks& check, const char* name,
                const segmented_description<Items, Segments>& given) {
  auto items = as_input<Executor>(given.items);
  auto layout = as_layout<Executor>(check.call(), given.segments, name, items.size());
  check.input(name, items);
  check.input("offsets", layout);
  if constexpr (std::is_same_v<Executor, cpu>) check_offsets(on, check.call(), name, layout, false);
  return side<decltype(items), decltype(layout)>{items, layout};
}

// The product of `f`'s results. A __device__ lambda hides their type from the host, which then
// takes it to be `Assumed`, unless that is void. A `Wanted` type that is not void overrides both.
template <class Wanted, class Assumed, class Executor, class A, class B, class F>
auto check_product(const Executor& on, argument_checks& check, const A& a, const B& b, const F& f) {
  auto [left, rows] = check_side(on, check, "a", a);
  auto [right, columns] = check_side(on, check, "b", b);
  static_assert(std::is_same_v<decltype(rows), whole_layout> ==
                    std::is_same_v<decltype(columns), whole_layout>,
                "lanewise: either both sides of a product are lw::by_segment, or neither is");
  if (rows.count() != columns.count()) {
    refuse(check.call(), "b has ", columns.count(), " segments, expected ", rows.count(),
           " as a has");
  }

  using row_item = typename decltype(left)::value_type;
  using column_item = typename decltype(right)::value_type;
  using natural =
      std::conditional_t<hides_result<F> && !std::is_void_v<Assumed>, std::type_identity<Assumed>,
                         result_of<F, row_item, column_item>>;
  using term = std::conditional_t<std::is_void_v<Wanted>, typename natural::type, Wanted>;
  const product<decltype(left), decltype(right), functor<Executor, term, F>, decltype(rows),
                decltype(columns)>
      pairs{left, right, {f}, rows, columns};
  if constexpr (pairs.even) {
    checked_product(check.call(), left.size(), columns.longest());
  } else if constexpr (std::is_same_v<Executor, cpu>) {
    size_t count = 0;
    for (size_t s = 0; pairs.most_pairs() == most_items && s < pairs.segments(); ++s) {
      count += checked_product(check.call(), rows[s].size, columns[s].size);
      checked_count(check.call(), "the number of pairs", count);
    }
  }
  return pairs;
}

// Whether the terms are the int that C++ makes of narrower integers, and the output is an integer
// as wide as those were.
template <class Product, class Output>
constexpr bool undoes_promotion() {
  constexpr size_t widest =
      greater(sizeof(typename Product::row_item), sizeof(typename Product::column_item));
  return std::is_same_v<term_t<Product>, int> && holds_indices<Output> &&
         sizeof(stored_t<Output, int>) >= lesser(widest, sizeof(int));
}

template <class Product, class Output>
constexpr void check_stored_type() {
  static_assert(holds_values<Output, term_t<Product>> || undoes_promotion<Product, Output>(),
                "lanewise::outer: the output's type cannot hold what the functor returns; cast "
                "in the functor if that loss is meant");
}

// Checks an output of positions in one side, which has `items` items in `layout`.
template <class Executor, class Output, class Layout>
void check_positions(const Executor& on, const argument_checks& check, const char* name,
                     const Output& out, Layout layout, size_t items, outer_options options) {
  static_assert(holds_indices<Output>, "lanewise: an output of positions must hold integers");
  if constexpr (!std::is_same_v<Layout, whole_layout>) check.lookup_like_keys(out, items);
  // The CPU can afford to look, where the number of items alone would rule the type out.
  if constexpr (std::is_same_v<Executor, cpu>) {
    if (items > size_t{std::numeric_limits<stored_t<Output, std::int64_t>>::max()}) {
      tighten_size_bound(on, layout);
    }
  }
  check.index_type(name, out, greater(options.global_positions ? items : layout.longest(), 1) - 1);
}

// The fold that runs a reducer on terms of type `Term`.
template <class Executor, class Term, class Output, class T>
auto as_fold(sum<T> /*reducer*/) {
  using types = sum_types<T, Term, Output>;
  return sum_fold<typename types::result, typename types::run, typename types::total>{};
}

template <class Executor, class Term, class Output, class Combine, class T>
auto as_fold(const reducer<Combine, T>& own) {
  static_assert(std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T>,
                "lanewise::reducer: the identity's type must be trivially copyable and assignable");
  static_assert(holds_item<dense_array<T>, Term>,
                "lanewise::reducer: the identity's type must hold what the functor returns");
  static_assert(holds_item<Output, T>,
                "lanewise::reducer: the output's type cannot hold the identity's");
  static_assert(
      callable<Combine, T, T>,
      "lanewise::reducer: the operation cannot be called with two of the identity's type");
  return own_fold<functor<Executor, T, Combine>, T>{{}, {own.combine}, own.identity};
}

template <class T, class... Options>
concept one_of = (std::is_same_v<T, Options> || ...);

template <class Executor, class Term, class Output, class Reducer>
auto as_fold(Reducer /*reducer*/) {
  static_assert(one_of<Reducer, min, max, argmin, argmax>,
                "lanewise::outer_reduce: a reducer is lw::sum{}, min{}, max{}, argmin{}, argmax{}, "
                "or lw::reducer(operation, identity)");
  static_assert(number<Term>,
                "lanewise::outer_reduce: to be compared, terms must be integers or floats");
  constexpr bool greatest = one_of<Reducer, max, argmax>;
  if constexpr (one_of<Reducer, argmin, argmax>) {
    return locating_fold<Term, greatest>{};
  } else {
    static_assert(holds_values<Output, typename extreme_fold<Term, greatest>::result_type>,
                  "lanewise::outer_reduce: the output's type cannot hold what the functor returns");
    return extreme_fold<Term, greatest>{};
  }
}

// Checks the reduction of each row of `pairs`, or with `Whole` of each segment. `reduced` names the
// columns.
template <bool Whole, class Executor, class Product, class Reducer, class Output>
auto check_reduction(const Executor& on, argument_checks& check, const Product& pairs,
                     const Reducer& reducer, const char* reduced, const Output& out,
                     outer_options options) {
  auto fold = as_fold<Executor, term_t<Product>, Output>(reducer);
  const char* name = Whole && !Product::batched ? "total" : "output";
  check.output(name, out, Whole ? pairs.segments() : pairs.a.size());

  if constexpr (one_of<Reducer, min, max, argmin, argmax>) {
    const bool no_rows = Whole && !is_ragged<decltype(pairs.rows)> && pairs.a.size() == 0;
    const bool no_columns = !is_ragged<decltype(pairs.columns)> && pairs.b.size() == 0;
    if (pairs.segments() != 0 && (no_rows || no_columns)) {
      refuse(check.call(), no_rows ? "a" : reduced,
             " is empty, expected an item to take the least or greatest of");
    }
  }
  if constexpr (fold.locates) {
    static_assert(
        Product::even || std::is_signed_v<stored_t<Output, std::int64_t>>,
        "lanewise::outer_reduce: an empty segment gives -1, so the output must be signed");
    if constexpr (Whole) {
      static_assert(!(Product::batched && is_lookup<Output>),
                    "lanewise::outer_reduce: a position among a segment's pairs has no lookup");
      if (Product::batched && options.global_positions) {
        refuse(check.call(), "global_positions is set, expected over::a or over::b with it");
      }
      const uint128 most = uint128{pairs.rows.longest()} * pairs.columns.longest();
      check_positions(on, check, name, out, whole_layout{}, lesser(most, most_items), {true});
    } else {
      check_positions(on, check, name, out, pairs.columns, pairs.b.size(), options);
    }
  }
  return reduction<decltype(fold), Output, Whole>{fold, {out, options.global_positions}};
}

}  // namespace lanewise::detail
