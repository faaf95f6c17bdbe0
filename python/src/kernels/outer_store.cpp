#include "kernels/outer_terms.hpp"

namespace lanewise::python::kernels {
namespace {

template <class Word, class Term>
struct stored_term {
  Term term;

  template <class T>
  LANEWISE_INLINE Word operator()(T a, T b) const {
    if constexpr (std::is_same_v<Term, short_float_term>) {
      return term.bits(a, b);
    } else {
      return static_cast<Word>(bit_cast<bits_t<decltype(term(a, b))>>(term(a, b)));
    }
  }
};

}  // namespace

template <class Executor>
void outer(const Executor& on, const product& pairs, items out) {
  with_terms(pairs, [&]<class Term>(const auto& a, const auto& b, const Term& term) {
    const auto store = [&]<class Word>(Word) {
      lanewise::outer(on, a, b, stored_term<Word, Term>{term}, out.as<Word>());
    };
    using result = decltype(term({}, {}));
    if constexpr (std::is_same_v<Term, short_float_term>) {
      store(std::uint16_t{});
    } else if constexpr (detail::one_of<Term, hamming_term<uint32_t>, hamming_term<uint64_t>>) {
      store(std::uint8_t{});
    } else if constexpr (std::is_same_v<result, uint32_t>) {
      with_type<std::uint8_t, std::uint16_t, uint32_t>(word_of(bytes_of(out.type)), store);
    } else {
      store(bits_t<result>{});
    }
  });
}

template void outer(const executor&, const product&, items);

}  // namespace lanewise::python::kernels
