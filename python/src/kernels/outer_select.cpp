#include "kernels/outer_terms.hpp"

namespace lanewise::python::kernels {
namespace {

template <class Term, class Result>
struct term_in_range {
  Term term;
  Result low;
  Result high;
  bool is_excluded;

  template <class T>
  LANEWISE_INLINE bool operator()(T a, T b) const {
    const Result value = term(a, b);
    return ((value >= low) & (value <= high)) != is_excluded;
  }
};

}  // namespace

template <class Executor>
void outer_select(const Executor& on, const product& pairs, const term_range& range, items i,
                  items j, items count) {
  with_terms(pairs, [&]<class Term>(const auto& a, const auto& b, const Term& term) {
    using result = decltype(term({}, {}));
    const term_in_range<Term, result> passes{term, static_cast<result>(range.low),
                                             static_cast<result>(range.high), range.is_excluded};
    lanewise::outer_select(on, a, b, passes, i.as<int64_t>(), j.as<int64_t>(), count.as<int64_t>());
  });
}

template void outer_select(const executor&, const product&, const term_range&, items, items, items);

}  // namespace lanewise::python::kernels
