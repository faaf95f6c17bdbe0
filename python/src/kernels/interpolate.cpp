#include "kernels/search_forms.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void interpolate(const Executor& on, const tables& table, items values, const queries& sought,
                 const interpolate_options& options, items out) {
  const auto in = [&]<class Real>(Real) {
    return [&](const auto& knots, const auto& points) {
      lanewise::interpolate(on, knots, values.as<const Real>(), points, out.as<Real>(), options);
    };
  };
  if (out.type == element::float32) return search_any<float, float>(table, sought, in(float{}));
  with_key_and_query(table, sought, [&]<class Key, class Query>(Key, Query) {
    search_any<Key, Query>(table, sought, in(double{}));
  });
}

template void interpolate(const executor&, const tables&, items, const queries&,
                          const interpolate_options&, items);

}  // namespace lanewise::python::kernels
