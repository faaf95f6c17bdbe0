// PyTorch. Its table of C functions describes a tensor and names the stream some fifty times
// faster than its Python methods.
#include <map>

#include "arrays/dlpack.hpp"
#include "arrays/library.hpp"

namespace lanewise::python {
namespace {

// DLPackExchangeAPI, of DLPack 1.2 and later. The functions return 0, or -1 with an error set.
struct exchange_api {
  uint32_t major_version;
  uint32_t minor_version;
  const void* older_api;
  // Unused, and so is the allocator among them: PyTorch takes a tensor made that way for foreign
  // memory, which it will not resize and on which `record_stream` does nothing.
  void (*of_managed_tensors[3])();
  int (*describe)(void* tensor, nb::dlpack::dltensor* out);
  int (*current_stream)(int32_t device_type, int32_t device, void** out);
};

class torch final : public library {
 public:
  explicit torch(nb::handle module)
      : module_(nb::borrow(module)),
        empty_(module.attr("empty")),
        increment_version_(module.attr("autograd").attr("graph").attr("increment_version")),
        forward_mode_(module.attr("autograd").attr("forward_ad")),
        api_(static_cast<const exchange_api*>(
            nb::capsule(module.attr("Tensor").attr("__dlpack_c_exchange_api__"))
                .data("dlpack_exchange_api"))) {
    if (api_->major_version != 1) wrong_type("this PyTorch has a DLPack later than version 1");
  }

  [[nodiscard]] const char* name() const override { return "torch"; }

  void view(array& given) const override {
    nb::dlpack::dltensor tensor;
    if (api_->describe(given.source.ptr(), &tensor) != 0) refuse_export(given, nb::python_error());
    describe(given, tensor);
    given.is_writable = true;
    // These views change their values without changing their memory.
    if (given.type.kind >= element::float16 &&
        (is_true(given.source.attr("is_neg")()) ||
         (!is_number(given.type.kind) && is_true(given.source.attr("is_conj")())))) {
      wrong_type(given.name,
                 " is a lazily negated or conjugated tensor: call resolve_neg() or "
                 "resolve_conj() on it");
    }
  }

  [[nodiscard]] nb::object allocate(const dtype& type, const axes& shape,
                                    int device) const override {
    if (type.numpy.is_valid()) wrong_type("PyTorch has no dtype ", type.name());
    nb::object& torch_type = types_[static_cast<int>(type.kind)];
    if (!torch_type.is_valid()) torch_type = module_.attr(type.name().c_str());
    nb::object& place = devices_[device];
    if (!place.is_valid()) {
      place = module_.attr("device")(device == host ? "cpu" : join("cuda:", device).c_str());
    }
    return empty_(to_tuple(shape), nb::arg("dtype") = torch_type, nb::arg("device") = place);
  }

  [[nodiscard]] void* stream(int device) const override {
    void* current = nullptr;
    if (api_->current_stream(nb::device::cuda::value, device, &current) != 0) {
      throw nb::python_error();
    }
    return current;
  }

  [[nodiscard]] allocator scratch(int device) const override {
    return scratch_from_arrays(device, true);
  }

  [[nodiscard]] bool needs_gradient(const array& given) const override {
    if (is_true(given.source.attr("requires_grad"))) {
      if (is_true(module_.attr("is_grad_enabled")())) return true;
    }
    // Asking for a tangent is slow, and only within a level of forward mode can there be one.
    return nb::cast<int>(forward_mode_.attr("_current_level")) >= 0 &&
           !forward_mode_.attr("unpack_dual")(given.source).attr("tangent").is_none();
  }

  // Autograd then refuses to use the old values that it had saved.
  void note_write(const array& out) const override { increment_version_(out.source); }

 private:
  static bool is_true(const nb::object& flag) { return flag.ptr() == Py_True; }

  nb::object module_;
  nb::object empty_;
  nb::object increment_version_;
  nb::object forward_mode_;
  const exchange_api* api_;
  mutable nb::object types_[static_cast<int>(element::time)];
  mutable std::map<int, nb::object> devices_;
};

}  // namespace

const library* make_torch_library(nb::handle module) { return new torch(module); }

}  // namespace lanewise::python
