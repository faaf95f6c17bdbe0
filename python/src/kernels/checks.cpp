#include "kernels/checks.hpp"

#include "kernels/dispatch.hpp"
#include "lanewise/core/index_checks.hpp"
#include "lanewise/core/offset_checks.hpp"

// These are the checks of `lw::validate`, which does not let its caller name the argument.
namespace lanewise::python::kernels {

template <class Executor>
void check_indices(const Executor& on, const char* name, items indices, size_t limit) {
  with_index(indices.type, [&]<class Index>(Index) {
    detail::check_indices(on, "", name, detail::as_input<Executor>(indices.as<const Index>()),
                          limit);
  });
}

template <class Executor>
void check_offsets(const Executor& on, const char* name, const segments& given, size_t item_count,
                   bool must_cover) {
  const auto layout = detail::as_layout<Executor>("", as_ragged(given), name, item_count);
  detail::check_offsets(on, "", name, layout, must_cover);
}

template void check_indices(const executor&, const char*, items, size_t);
template void check_offsets(const executor&, const char*, const segments&, size_t, bool);

}  // namespace lanewise::python::kernels
