#include "kernels/outside_segments.hpp"
#include "kernels/sort.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void argsort(const Executor& on, items keys, const segments& layout, argsort_options options,
             items positions) {
  with_index(positions.type, [&]<class Index>(Index) {
    with_key(keys.type, [&]<class Key>(Key) {
      with_segments(layout, [&](const auto& parts) {
        lanewise::argsort(on, keys.as<const Key>(), parts, discard, positions.as<Index>(), options);
      });
    });
    copy_outside_segments(on, layout, iota(keys.count), positions.as<Index>());
  });
}

template void argsort(const executor&, items, const segments&, argsort_options, items);

}  // namespace lanewise::python::kernels
