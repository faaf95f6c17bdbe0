// What a call accepts as an input: arrays, `range`, `pitched`, `map` and `iota`.
//
// None of these owns memory: the arrays under them must outlive the work that uses them.
#pragma once

#include <iterator>
#include <type_traits>

#include "lanewise/core/error.hpp"
#include "lanewise/core/lazy.hpp"

namespace lanewise {
namespace detail {

// More items than any memory holds: a count beyond it was negative, or has overflowed.
inline constexpr size_t most_items = size_t{1} << 62;

inline size_t checked_count(const char* call, const char* name, size_t count) {
  if (count > most_items) {
    refuse(call, name, " is ", static_cast<std::int64_t>(count), ", expected 0 to 2^62");
  }
  return count;
}

inline size_t checked_product(const char* call, size_t a, size_t b) {
  if (uint128{a} * b > most_items) refuse(call, a, " x ", b, " items are more than 2^62");
  return a * b;
}

// Like std::to_address, and also for Thrust's vector iterators, which have no operator->.
template <class Pointer>
auto* address_of(const Pointer& pointer) {
  if constexpr (std::is_pointer_v<Pointer>) {
    return pointer;
  } else if constexpr (requires { pointer.operator->(); }) {
    return detail::address_of(pointer.operator->());
  } else {
    return detail::address_of(pointer.base());
  }
}

template <class Iterator>
inline constexpr bool is_contiguous = std::contiguous_iterator<Iterator>;

// The public words below return descriptions that know no executor yet. `as_input` and
// `as_output` turn them into what the kernels take.
template <class Iterator>
struct range_description {
  Iterator first;
  size_t count;

  [[nodiscard]] size_t size() const { return count; }

  template <class Executor>
  [[nodiscard]] auto bind() const {
    using value = typename std::iterator_traits<Iterator>::value_type;
    return iterator_array<Executor, Iterator, value>{first, count};
  }
};

template <class T>
concept container = requires(T& array) {
  std::data(array);
  std::size(array);
};

// A copyable stand-in for `argument`: a view of a container, and anything else as it is.
template <class T>
auto describe(T& argument) {
  if constexpr (container<T>) {
    auto* items = detail::address_of(std::data(argument));
    static_assert(!std::is_array_v<std::remove_pointer_t<decltype(items)>>,
                  "lanewise: expected a flat array; for T m[2][3], pass std::span(m[0], 6)");
    return dense_array<std::remove_pointer_t<decltype(items)>>{
        items, static_cast<size_t>(std::size(argument))};
  } else {
    static_assert(std::is_class_v<T>,
                  "lanewise: expected an array, which has data() and size(); for a pointer, use "
                  "std::span or lw::range");
    return argument;
  }
}

template <class Executor, class T>
auto bind_to(T& argument) {
  const auto description = detail::describe(argument);
  if constexpr (requires { description.template bind<Executor>(); }) {
    return description.template bind<Executor>();
  } else {
    return description;
  }
}

class argument_checks;

template <class T>
concept accessor = requires(const T& access, argument_checks& visitor) { access.visit(visitor); };

template <class T>
concept readable = accessor<T> && requires(const T& input) { input[0]; };

template <class Executor, class T>
auto as_input(const T& argument) {
  const auto input = bind_to<Executor>(argument);
  static_assert(readable<decltype(input)>,
                "lanewise: an input must be an array (with data() and size()), lw::range, "
                "lw::pitched, lw::map or lw::iota");
  if constexpr (is_dense<std::remove_const_t<decltype(input)>>) {
    // Const and mutable arrays share their kernels.
    return dense_array<const typename decltype(input)::value_type>{input.items, input.count};
  } else {
    return input;
  }
}

template <class F, class... Inputs>
struct map_description {
  F f;
  pack_of<Inputs...> inputs;
  size_t count;

  [[nodiscard]] size_t size() const { return count; }

  template <class Executor>
  [[nodiscard]] auto bind() const {
    return inputs.apply([this](const Inputs&... input) {
      return mapped_input<Executor, F, decltype(as_input<Executor>(input))...>{
          {f}, {{as_input<Executor>(input)}...}, count};
    });
  }
};

}  // namespace detail

/// The items between two random-access iterators, as an input or an output. The memory behind
/// iterators that are not contiguous cannot be checked for reach or for overlap.
template <class Iterator>
auto range(Iterator first, Iterator last) {
  static_assert(
      requires { *(first + (last - first)); }, "lanewise::range: iterators must be random-access");
  const auto count =
      detail::checked_count("range", "last - first", static_cast<std::size_t>(last - first));
  if constexpr (detail::is_contiguous<Iterator>) {
    auto* items = detail::address_of(first);
    return detail::dense_array<std::remove_pointer_t<decltype(items)>>{items, count};
  } else {
    return detail::range_description<Iterator>{first, count};
  }
}

/// `rows` rows of `length` items that start `pitch_bytes` apart, as from cudaMallocPitch, as an
/// input or an output. Items count row by row. The padding is neither read nor written.
template <class T>
auto pitched(T* pointer, std::size_t pitch_bytes, std::size_t rows, std::size_t length) {
  detail::checked_product("pitched", rows, pitch_bytes);
  const std::size_t row_bytes = detail::checked_product("pitched", length, sizeof(T));
  if (pitch_bytes < row_bytes || pitch_bytes % alignof(T) != 0) {
    detail::refuse("pitched", "pitch is ", pitch_bytes, " bytes, expected a multiple of ",
                   alignof(T), " that is at least ", row_bytes);
  }
  return detail::pitched_array<T>{pointer, pitch_bytes, rows, length, detail::divisor(length)};
}

/// The input 0, 1, ..., count - 1, as std::int64_t.
inline detail::iota_input iota(std::size_t count) {
  return {detail::checked_count("iota", "count", count)};
}

/// The input whose item i is `f(first[i], rest[i]...)`, computed inside the call that reads it.
/// The inputs must have one size.
template <class F, class First, class... Rest>
auto map(F f, const First& first, const Rest&... rest) {
  const std::size_t count = detail::describe(first).size();
  int place = 0;
  for (const std::size_t size : {count, detail::describe(rest).size()...}) {
    if (size != count) {
      detail::refuse("map", "input ", place, " has ", size, " items, expected ", count);
    }
    ++place;
  }
  return detail::map_description<F, decltype(detail::describe(first)),
                                 decltype(detail::describe(rest))...>{
      f, {{detail::describe(first)}, {detail::describe(rest)}...}, count};
}

}  // namespace lanewise
