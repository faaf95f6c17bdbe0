#include "kernels/search_forms.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void asof(const Executor& on, const tables& table, const queries& sought,
          const asof_options& options, items positions) {
  with_key_and_query(table, sought, [&]<class Key, class Query>(Key, Query) {
    search_any<Key, Query>(table, sought, [&](const auto& keys, const auto& values) {
      lanewise::asof(on, keys, values, positions.as<int64_t>(), options);
    });
  });
}

template void asof(const executor&, const tables&, const queries&, const asof_options&, items);

}  // namespace lanewise::python::kernels
