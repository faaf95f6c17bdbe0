// Inputs that are computed as they are read, and outputs that do more than store.
#pragma once

#include <type_traits>
#include <utility>

#include "lanewise/core/arrays.hpp"
#include "lanewise/core/numbers.hpp"

namespace lanewise::detail {

struct iota_input {
  using value_type = std::int64_t;

  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }
  LANEWISE_INLINE value_type operator[](size_t i) const { return static_cast<value_type>(i); }
  void visit(auto& /*visitor*/) const {}
};

// A tuple that, unlike std::tuple, is trivially copyable and at home in device code.
template <size_t Index, class T>
struct pack_member {
  T value;
};

template <class Indices, class... Ts>
struct pack;

template <size_t... Indices, class... Ts>
struct pack<std::index_sequence<Indices...>, Ts...> : pack_member<Indices, Ts>... {
  template <class F>
  auto apply(const F& f) const {
    return f(pack_member<Indices, Ts>::value...);
  }

  template <class F>
  LANEWISE_INLINE auto apply_to_items(const F& f, size_t i) const {
    return f(pack_member<Indices, Ts>::value[i]...);
  }
};

template <class... Ts>
using pack_of = pack<std::index_sequence_for<Ts...>, Ts...>;

template <class Executor, class F, class... Inputs>
struct mapped_input {
  using value_type = result_t<F, typename Inputs::value_type...>;

  functor<Executor, value_type, F> f;
  pack_of<Inputs...> inputs;
  size_t count;

  [[nodiscard]] LANEWISE_INLINE size_t size() const { return count; }
  LANEWISE_INLINE value_type operator[](size_t i) const { return inputs.apply_to_items(f, i); }

  void visit(auto& visitor) const {
    inputs.apply([&](const Inputs&... input) { (input.visit(visitor), ...); });
  }
};

// An output without `size()` takes any number of items, and a `value_type` of void any type.
struct discard_output {
  using value_type = void;

  template <class Value>
  LANEWISE_INLINE void store(size_t /*i*/, const Value& /*value*/) const {}
  void visit(auto& /*visitor*/) const {}
};

template <class Executor, class F>
struct sink_output {
  using value_type = void;

  functor<Executor, void, F> f;

  template <class Value>
  LANEWISE_INLINE void store(size_t i, const Value& value) const {
    f(static_cast<std::int64_t>(i), value);
  }
  void visit(auto& /*visitor*/) const {}
};

template <class Output>
concept sized = requires(const Output& out) { out.size(); };

// The most items that `out` takes.
template <class Output>
LANEWISE_INLINE size_t room_in(const Output& out) {
  if constexpr (sized<Output>) {
    return out.size();
  } else {
    return ~size_t{0};
  }
}

// How many of `count` items from position `first` it has room for.
template <class Output>
LANEWISE_INLINE size_t fitting(const Output& out, size_t first, size_t count) {
  return lesser(count, room_in(out) - lesser(first, room_in(out)));
}

// The type in which `Output` takes a `Value`.
template <class Output, class Value>
using stored_t = std::conditional_t<std::is_void_v<typename Output::value_type>, Value,
                                    typename Output::value_type>;

template <class Output, class Value>
LANEWISE_INLINE void store(const Output& out, size_t i, const Value& value) {
  out.store(i, static_cast<stored_t<Output, Value>>(value));
}

template <class Values, class Output>
struct lookup_output {
  using value_type = std::int64_t;
  using found_type = stored_t<Output, typename Values::value_type>;

  Values values;
  Output out;
  found_type fill;

  [[nodiscard]] LANEWISE_INLINE size_t size() const
    requires sized<Output>
  {
    return out.size();
  }

  [[nodiscard]] LANEWISE_INLINE found_type find(std::int64_t index) const {
    const auto at = static_cast<size_t>(index);
    return at < values.size() ? static_cast<found_type>(values[at]) : fill;
  }

  LANEWISE_INLINE void store(size_t i, std::int64_t index) const { out.store(i, find(index)); }

  void visit(auto& visitor) const {
    visitor.separate_input("lookup's values", values);
    out.visit(visitor);
  }
};

template <class T>
inline constexpr bool is_lookup = false;
template <class Values, class Output>
inline constexpr bool is_lookup<lookup_output<Values, Output>> = true;

}  // namespace lanewise::detail
