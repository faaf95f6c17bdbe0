// The checks that every call makes before it writes anything.
#pragma once

#include <limits>
#include <vector>

#include "lanewise/core/error.hpp"
#include "lanewise/core/footprint.hpp"
#include "lanewise/core/outputs.hpp"

namespace lanewise::detail {

// A call shows this its inputs, then its outputs. It throws at the first array that the executor
// cannot reach, that has the wrong size, or that overlaps an output.
class argument_checks {
 public:
  template <class Executor>
  argument_checks(const Executor& on, const char* call)
      : call_(call), executor_(&on), obstacle_([](const void* executor, const void* pointer) {
          return backend<Executor>::obstacle(*static_cast<const Executor*>(executor), pointer);
        }) {
    seen_.reserve(8);
  }

  [[nodiscard]] const char* call() const { return call_; }

  void input(const char* name, const auto& input) { show({name, role::input}, input); }

  void input(const char* name, const auto& input, size_t expected) {
    size(name, input, expected);
    show({name, role::input}, input);
  }

  // An input that no output may overlap, even where the call works in place.
  void separate_input(const char* name, const auto& input) {
    const argument out = current_;
    show({name, role::separate_input}, input);
    current_ = out;  // an output's `visit` may be the caller
  }

  void output(const char* name, const auto& out, size_t expected) {
    size(name, out, expected);
    show({name, role::output}, out);
  }

  // An output that may be exactly one of the inputs. Returns false if it is known to be none.
  bool output_in_place(const char* name, const auto& out, size_t expected) {
    size(name, out, expected);
    show({name, role::in_place_output}, out);
    return maybe_in_place_;
  }

  // An output of positions or counts, none above `largest`.
  void index_output(const char* name, const auto& out, size_t expected, size_t largest) {
    index_type(name, out, largest);
    output(name, out, expected);
  }

  template <class Output>
  void index_type(const char* name, const Output& /*out*/, size_t largest) const {
    constexpr auto most = size_t{std::numeric_limits<stored_t<Output, std::int64_t>>::max()};
    if (largest > most) {
      refuse(call_, name, " has a type that holds up to ", most, ", expected room for ", largest);
    }
  }

  // For an output of positions among keys in segments, which may be a `lookup`.
  template <class Output>
  void lookup_like_keys(const Output& out, size_t keys) const {
    if constexpr (is_lookup<Output>) {
      if (out.values.size() == keys) return;
      refuse(call_, "lookup's values has ", out.values.size(), " items, expected ", keys,
             ", one for each key");
    }
  }

  // For an output that takes the items of `input`, which may be indices.
  template <class Output, class Input>
  void item_type(const char* name, const Output& out, const Input& input) const {
    static_assert(std::is_trivially_copyable_v<typename Input::value_type>,
                  "lanewise: values and items must be trivially copyable");
    static_assert(holds_items<Output, Input>,
                  "lanewise: the output's type cannot hold every value");
    if constexpr (moves_indices<Input, Output>) index_type(name, out, greater(input.size(), 1) - 1);
  }

  // The rest is for `visit`.
  void touch(unseen_footprint /*memory*/) { maybe_in_place_ = true; }

  void touch(const footprint& memory) {
    if (memory.empty()) return;
    if (memory.data == nullptr) refuse(call_, current_.name, " is a null pointer");
    if (memory.begin() % memory.alignment != 0) {
      refuse(call_, current_.name, " is misaligned: expected an address that is a multiple of ",
             memory.alignment);
    }
    if (const char* obstacle = obstacle_(executor_, memory.data))
      refuse(call_, current_.name, obstacle);
    for (const auto& [other, other_memory] : seen_) {
      if ((current_.written() || other.written()) && intersect(memory, other_memory)) {
        admit_overlap(other, coincide(memory, other_memory));
      }
    }
    seen_.push_back({current_, memory});
  }

 private:
  enum class role : std::uint8_t { input, separate_input, output, in_place_output };

  struct argument {
    const char* name;
    role use;

    [[nodiscard]] bool written() const { return use >= role::output; }
  };

  struct seen_array {
    argument owner;
    footprint memory;
  };

  template <class Access>
  void size(const char* name, const Access& access, size_t expected) const {
    if constexpr (sized<Access>) {
      if (access.size() != expected) {
        refuse(call_, name, " has ", access.size(), " items, expected ", expected);
      }
    }
  }

  void show(argument next, const auto& access) {
    current_ = next;
    access.visit(*this);
  }

  void admit_overlap(const argument& other, bool exact) {
    const bool allowed = current_.use == role::in_place_output && other.use == role::input;
    if (!allowed || !exact) {
      refuse(call_, current_.name, " overlaps ", other.name,
             allowed ? ", expected the very same array or a separate one"
                     : ", expected separate memory");
    }
    maybe_in_place_ = true;
  }

  const char* call_;
  const void* executor_;
  const char* (*obstacle_)(const void* executor, const void* pointer);
  argument current_{};
  std::vector<seen_array> seen_;
  bool maybe_in_place_ = false;
};

}  // namespace lanewise::detail
