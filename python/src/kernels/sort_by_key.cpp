#include "kernels/outside_segments.hpp"
#include "kernels/sort.hpp"
#include "lanewise/sort.hpp"

namespace lanewise::python::kernels {

template <class Executor>
void sort_by_key(const Executor& on, items keys, items values, const segments& layout,
                 sort_options options, items keys_out, items values_out) {
  with_type<uint32_t, uint64_t>(values.type, [&]<class Word>(Word) {
    with_key(keys.type, [&]<class Key>(Key) {
      with_segments(layout, [&](const auto& parts) {
        lanewise::sort_by_key(on, keys.as<const Key>(), values.as<const Word>(), parts,
                              keys_out.as<Key>(), values_out.as<Word>(), options);
      });
      copy_outside_segments(on, layout, keys.as<const Key>(), keys_out.as<Key>());
    });
    copy_outside_segments(on, layout, values.as<const Word>(), values_out.as<Word>());
  });
}

template void sort_by_key(const executor&, items, items, const segments&, sort_options, items,
                          items);

}  // namespace lanewise::python::kernels
