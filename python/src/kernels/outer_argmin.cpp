#include "kernels/outer_reduce.hpp"

namespace lanewise::python::kernels {
namespace {

struct flat_place {
  const int64_t* place;
  int64_t columns;
  int64_t* out;

  LANEWISE_INLINE void operator()(size_t /*only*/) const { *out = place[0] * columns + place[1]; }
};

}  // namespace

template <class Executor>
void row_argmins(const Executor& on, const product& pairs, items out) {
  reduce(on, pairs, lanewise::argmin{}, over::b, {out});
}

template <class Executor>
void flatten_place(const Executor& on, items place, size_t columns, items out) {
  detail::for_each(on, 1,
                   flat_place{place.as<int64_t>().data(), static_cast<int64_t>(columns),
                              out.as<int64_t>().data()});
}

template void row_argmins(const executor&, const product&, items);
template void flatten_place(const executor&, items, size_t, items);

}  // namespace lanewise::python::kernels
