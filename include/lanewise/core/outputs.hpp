// What a call accepts as an output: arrays, `sink`, `lookup` and `discard`.
#pragma once

#include <type_traits>

#include "lanewise/core/inputs.hpp"

namespace lanewise {

struct cpu;

namespace detail {

template <class Executor, class T>
auto as_output(T& argument) {
  auto out = bind_to<Executor>(argument);
  using output = decltype(out);
  static_assert(
      accessor<output> && (!readable<output> || requires { output::writable; }),
      "lanewise: an output must be an array (with data() and size()), lw::range, lw::pitched, "
      "lw::sink, lw::lookup or lw::discard");
  if constexpr (requires { out.first; }) {
    static_assert(!std::is_same_v<Executor, cpu> ||
                      !std::is_same_v<typename output::value_type, bool> ||
                      std::is_reference_v<decltype(*out.first)>,
                  "lanewise: threads cannot write the bits of a std::vector<bool>; use bytes");
  }
  if constexpr (requires { output::writable; }) {
    static_assert(output::writable, "lanewise: an output cannot be const");
  }
  return out;
}

template <class T>
constexpr bool points_to_item() {
  if constexpr (std::is_array_v<T> || !requires(T pointer) { *pointer; }) {
    return false;
  } else {
    return requires(T pointer) { pointer.operator->(); } || is_contiguous<T>;
  }
}

// The output for a count or a total.
template <class Executor, class T>
auto as_single_output(T&& argument) {
  using plain = std::remove_reference_t<T>;
  if constexpr (std::is_arithmetic_v<plain>) {
    static_assert(backend<Executor>::takes_variables && std::is_lvalue_reference_v<T>,
                  "lanewise: a count or total must be a pointer or an array of one item; only "
                  "lw::cpu also takes a variable");
    const dense_array<plain> variable{&argument, 1};
    return as_output<Executor>(variable);
  } else if constexpr (points_to_item<std::remove_const_t<plain>>()) {
    const auto pointee = range(detail::address_of(argument), detail::address_of(argument) + 1);
    return as_output<Executor>(pointee);
  } else {
    return as_output<Executor>(argument);
  }
}

// Whether `Output` takes every `Value` as it is.
template <class Output, class Value>
inline constexpr bool holds_values = converts_without_loss<Value, stored_t<Output, Value>>() ||
                                     (is_lookup<Output> && integer<Value>);

template <class Output>
inline constexpr bool holds_indices = index_integer<stored_t<Output, std::int64_t>>;

// The items of `lw::iota` are indices, and so take the output's integer type.
template <class Input, class Output>
inline constexpr bool moves_indices = std::is_same_v<Input, iota_input> && holds_indices<Output>;

// The type in which items travel from `Input` to `Output`.
template <class Input, class Output>
using moved_t = std::conditional_t<moves_indices<Input, Output>, stored_t<Output, std::int64_t>,
                                   typename Input::value_type>;

// A struct is moved only into its own type. Its conversions are user code, which only a `map` can
// prove that the GPU is able to call.
template <class Output, class Item, class Stored = stored_t<Output, Item>>
inline constexpr bool holds_item =
    holds_values<Output, Item> &&
    (std::is_same_v<Item, Stored> ||
     ((std::is_scalar_v<Item> || number<Item>) && (std::is_scalar_v<Stored> || number<Stored>)));

template <class Output, class Input>
inline constexpr bool holds_items = holds_item<Output, moved_t<Input, Output>>;

template <class F>
struct sink_description {
  F f;

  template <class Executor>
  [[nodiscard]] auto bind() const {
    return sink_output<Executor, F>{{f}};
  }
};

template <class Values, class Output, class Fill>
struct lookup_description {
  Values values;
  Output out;
  Fill fill;

  template <class Executor>
  [[nodiscard]] auto bind(const char* call = "lookup") const {
    using values_type = decltype(as_input<Executor>(values));
    using lookup = lookup_output<values_type, decltype(as_output<Executor>(out))>;
    using found = typename lookup::found_type;
    static_assert(holds_item<decltype(lookup::out), typename values_type::value_type>,
                  "lanewise: the output's type cannot hold the values that are looked up");
    static_assert(std::is_same_v<Executor, cpu> || std::is_trivially_copyable_v<found>,
                  "lanewise: on the GPU, values that are looked up must be trivially copyable");
    static_assert(std::is_convertible_v<Fill, found>,
                  "lanewise: the fill must have the output's type, or convert to it");
    static_assert(!(real<Fill> && integer<found>),
                  "lanewise: the fill is a float, but the output holds integers");
    if constexpr (integer<Fill> && integer<found>) {
      // -1 for an unsigned output is the idiom for its largest value, and loses nothing.
      const auto given = int128{fill};
      if (int128{static_cast<found>(fill)} != given && given != -1) {
        refuse(call, "fill is ", fill, ", which the output's type cannot hold");
      }
    }
    return lookup{as_input<Executor>(values), as_output<Executor>(out), static_cast<found>(fill)};
  }
};

}  // namespace detail

/// The output that drops what it is given.
inline constexpr detail::discard_output discard{};

/// The output that calls `f(position, value)` once for each position, in no fixed order and from
/// many threads. Positions, and values that are indices, are std::int64_t.
template <class F>
detail::sink_description<F> sink(F f) {
  return {f};
}

/// The output that turns each index into `values[index]`, or into `fill` where the index lies
/// outside, and hands that to `out`. With many tables, `values` is laid out like the keys and an
/// index outside its own table gives `fill`.
template <class Values, class Output, class Fill>
auto lookup(const Values& values, Output&& out, Fill fill) {
  return detail::lookup_description<decltype(detail::describe(values)),
                                    decltype(detail::describe(out)), Fill>{
      detail::describe(values), detail::describe(out), fill};
}

}  // namespace lanewise
