#include "kernels/sort.hpp"

#include "kernels/outside_segments.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void sort(const Executor& on, items keys, const segments& layout, sort_options options, items out) {
  with_key(keys.type, [&]<class Key>(Key) {
    with_segments(layout, [&](const auto& parts) {
      lanewise::sort(on, keys.as<const Key>(), parts, out.as<Key>(), options);
    });
    copy_outside_segments(on, layout, keys.as<const Key>(), out.as<Key>());
  });
}

template void sort(const executor&, items, const segments&, sort_options, items);

}  // namespace lanewise::python::kernels
