// The order of keys, -inf < finite < +inf < NaN, as the order of unsigned words.
//
// Everything here is integer arithmetic, so denormals and NaNs keep their place under fast-math
// and flush-to-zero.
#pragma once

#include <type_traits>

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/core/numbers.hpp"

namespace lanewise::detail {

// The word that kernels handle in place of a key: 32 or 64 bits.
template <class Key>
using word_t = bits_t<wide_t<Key>>;

template <class Key>
inline constexpr bits_t<Key> sign_bit = bits_t<Key>{1} << (8 * sizeof(Key) - 1);

template <real Key>
inline constexpr bits_t<Key> infinity_bits = sign_bit<Key> - (bits_t<Key>{1} << fraction_bits<Key>);

// Gives the words of keys that tie, the two zeros and all NaNs, one value. The default suits
// integers, and changes nothing.
template <class Word>
struct word_ties {
  Word second_zero = 0;
  Word zero_step = 0;  // down to the first zero
  Word first_nan = static_cast<Word>(-1);

  // Without a branch, so that loops over it vectorise.
  LANEWISE_INLINE Word operator()(Word word) const {
    return static_cast<Word>(lesser(word, first_nan) - (Word{word == second_zero} & zero_step));
  }
};

// A one-to-one map from keys to words of the same size that rise in sorted order. It puts -0.0
// before 0.0 (after it, descending) and the NaNs last.
template <number Key>
class sort_order {
 public:
  using bits = bits_t<Key>;

  LANEWISE_HOST_DEVICE explicit sort_order(bool descending)
      : flip_(static_cast<bits>((descending ? ~bits{0} : bits{0}) ^
                                (real<Key> || std::is_signed_v<Key> ? sign_bit<Key> : 0))) {}

  LANEWISE_INLINE bits encode(const Key& key) const {
    return static_cast<bits>((mirror_negative(bit_cast<bits>(key)) ^ flip_) - nans_in_front());
  }

  LANEWISE_INLINE Key decode(bits word) const {
    return bit_cast<Key>(mirror_negative(static_cast<bits>(word + nans_in_front()) ^ flip_));
  }

  [[nodiscard]] LANEWISE_INLINE word_ties<bits> ties() const {
    if constexpr (real<Key>) {
      const auto word = [this](bits key) { return encode(bit_cast<Key>(key)); };
      const bits zero = greater(word(0), word(sign_bit<Key>));
      const bits last = greater(word(infinity_bits<Key>), word(infinity_bits<Key> | sign_bit<Key>));
      return {zero, 1, static_cast<bits>(last + 1)};
    } else {
      return {};
    }
  }

 private:
  // Turns sign and magnitude into ones' complement, and back.
  LANEWISE_INLINE static bits mirror_negative(bits value) {
    if constexpr (real<Key>) {
      const auto negative = static_cast<std::make_signed_t<bits>>(value) >> (8 * sizeof(Key) - 1);
      value ^= static_cast<bits>(negative) & (sign_bit<Key> - 1);
    }
    return value;
  }

  // The NaNs of one sign would come first. Subtracting their number wraps them round to the end.
  LANEWISE_INLINE static bits nans_in_front() { return (bits{1} << fraction_bits<Key>)-1; }

  bits flip_;
};

// The tie word of every NaN.
template <real Key>
inline constexpr word_t<Key> nan_word = 2 * infinity_bits<wide_t<Key>> + 1;

// A word that is equal for keys that tie (the two zeros; all NaNs), and one more for the next key.
template <number Key>
LANEWISE_INLINE word_t<Key> tie_word(const Key& key) {
  using wide = wide_t<Key>;
  const auto bits = bit_cast<word_t<Key>>(widen(key));
  if constexpr (real<Key>) {
    const auto signed_magnitude = bits >= sign_bit<wide> ? sign_bit<wide> - bits : bits;
    return lesser(signed_magnitude + infinity_bits<wide>, nan_word<Key>);
  } else {
    return std::is_signed_v<wide> ? bits ^ sign_bit<wide> : bits;
  }
}

// A key with this tie word.
template <number Key>
LANEWISE_INLINE wide_t<Key> key_of_tie_word(word_t<Key> word) {
  using wide = wide_t<Key>;
  if constexpr (real<Key>) {
    const auto signed_magnitude = word - infinity_bits<wide>;
    return bit_cast<wide>(word < infinity_bits<wide> ? sign_bit<wide> - signed_magnitude
                                                     : signed_magnitude);
  } else {
    return bit_cast<wide>(std::is_signed_v<wide> ? word ^ sign_bit<wide> : word);
  }
}

template <number Key>
LANEWISE_INLINE bool is_nan_word(word_t<Key> word) {
  if constexpr (real<Key>) {
    return word == nan_word<Key>;
  } else {
    return false;
  }
}

// Whether just one bit pattern has this tie word.
template <number Key>
LANEWISE_INLINE bool has_one_key(word_t<Key> word) {
  return integer<Key> || (word != tie_word(Key{}) && !is_nan_word<Key>(word));
}

template <number Key>
LANEWISE_INLINE bool is_nan(const Key& key) {
  return is_nan_word<Key>(tie_word(key));
}

}  // namespace lanewise::detail
