#include "arrays/call.hpp"
#include "arrays/numpy.hpp"
#include "arrays/options.hpp"
#include "calls/expose.hpp"
#include "lanewise/cpu/threads.hpp"

namespace lanewise::python {
namespace {

nb::object set_num_threads(nb::handle n) {
  constexpr int most_threads = 4096;  // OpenMP ends the process if it cannot start them
  const int64_t count = read_integer("n", n);
  if (count < 1 || count > most_threads)
    wrong_value("n is ", count, ", expected 1 to ", most_threads);
  thread_limit = static_cast<int>(count);
  return nb::none();
}

nb::object get_num_threads() { return nb::int_(detail::thread_count(cpu{thread_limit})); }

void expose_settings(nb::module_& module) {
  expose(module, "set_num_threads", set_num_threads);
  expose(module, "get_num_threads", get_num_threads);
#ifdef LANEWISE_PYTHON_HAS_GPU
  module.attr("has_cuda") = true;
  module.def("release_scratch", release_gpu_scratch);
#else
  module.attr("has_cuda") = false;
  module.def("release_scratch", [] {});
#endif
}

}  // namespace
}  // namespace lanewise::python

NB_MODULE(_core, module) {
  using namespace lanewise::python;
  import_numpy();
  module.attr("__version__") = LANEWISE_VERSION;
  expose_settings(module);
  expose_index(module);
  expose_search(module);
  expose_sort(module);
  expose_partition(module);
  expose_permute(module);
  expose_outer(module);
  expose_outer_reduce(module);
}
