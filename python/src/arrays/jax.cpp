// JAX, which offers neither a stream nor an allocator. Asked for no stream, it has an array ready
// for CUDA's default one, so the work goes there, into memory that JAX adopts once it is done.
#include <vector>

#include "arrays/dlpack.hpp"
#include "arrays/library.hpp"

namespace lanewise::python {
namespace {

class jax final : public library {
 public:
  [[nodiscard]] const char* name() const override { return "jax"; }

  void view(array& given) const override {
    try {
      describe_capsule(given, given.source.attr("__dlpack__")());
    } catch (const nb::python_error& error) {
      refuse_export(given, error);
    }
  }

  [[nodiscard]] nb::object allocate(const dtype& type, const axes& /*shape*/,
                                    int /*device*/) const override {
    if (type.numpy.is_valid()) wrong_type("JAX has no dtype ", type.name());
    return {};
  }

  [[nodiscard]] nb::object adopt(const array& made) const override {
    const std::vector<size_t> shape(made.shape.begin(), made.shape.end());
    const bool on_cpu = made.device == host;
    nb::ndarray<nb::array_api> exported(
        made.data, shape.size(), shape.data(), made.owner, nullptr, to_dlpack(made.type.kind),
        on_cpu ? nb::device::cpu::value : nb::device::cuda::value, on_cpu ? 0 : made.device);
    return helper("lanewise._coerce", "as_jax")(exported.cast(nb::rv_policy::reference));
  }
};

}  // namespace

const library* make_jax_library(nb::handle /*module*/) { return new jax; }

}  // namespace lanewise::python
