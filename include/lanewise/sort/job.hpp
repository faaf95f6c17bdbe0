// A sort as both back ends see it: keys that travel as words, and what travels with them.
//
// A payload has an `item` type, `load(position, segment_begin)` and an output `out`.
#pragma once

#include "lanewise/core/key_order.hpp"
#include "lanewise/core/outputs.hpp"

namespace lanewise::detail {

struct no_payload {
  struct item {};
};

template <class Output>
struct position_payload {
  using item = stored_t<Output, std::int64_t>;

  Output out;
  bool local;

  [[nodiscard]] LANEWISE_INLINE item load(size_t position, size_t segment_begin) const {
    return static_cast<item>(local ? position - segment_begin : position);
  }
};

template <class Values, class Output>
struct value_payload {
  using item = moved_t<Values, Output>;

  Values values;
  Output out;
  bool maybe_in_place;

  [[nodiscard]] LANEWISE_INLINE item load(size_t position, size_t /*segment_begin*/ = 0) const {
    return static_cast<item>(values[position]);
  }
};

// Either output may be either input, so no part of a segment is read after any of it is written.
template <class Keys, class Output, class Payload = no_payload>
struct sort_job {
  using key = typename Keys::value_type;
  using word = bits_t<key>;
  using item = typename Payload::item;

  // Only a payload shows the order of keys that tie.
  static constexpr bool stable = !std::is_same_v<Payload, no_payload>;
  static constexpr bool has_values = requires(Payload payload) { payload.values; };
  static constexpr bool writes_keys = !std::is_same_v<Output, discard_output>;

  Keys keys;
  sort_order<key> order;
  Output out;
  Payload payload{};

  [[nodiscard]] LANEWISE_INLINE word_ties<word> ties() const {
    return stable ? order.ties() : word_ties<word>{};
  }

  // Whether the payload is each key's position within its own segment.
  [[nodiscard]] LANEWISE_INLINE bool has_local_positions() const {
    if constexpr (stable && !has_values) {
      return payload.local;
    } else {
      return false;
    }
  }
};

}  // namespace lanewise::detail
