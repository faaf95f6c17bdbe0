// PyTorch. Its table of C functions describes a tensor and names the stream ten times as
// fast as its Python methods.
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
  // Unused. The allocator among them is no faster than `empty_strided`, and its tensors count as
  // foreign memory, which PyTorch will not resize.
  void (*of_managed_tensors[3])();
  int (*describe)(void* tensor, nb::dlpack::dltensor* out);
  int (*current_stream)(int32_t device_type, int32_t device, void** out);
};

class torch final : public library {
 public:
  explicit torch(nb::handle module)
      : module_(nb::borrow(module)),
        empty_strided_(module.attr("empty_strided")),
        is_tracing_(module.attr("_C").attr("_is_tracing")),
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
    if (is_true(given.source.attr("is_neg")()) ||
        (!is_number(given.type.kind) && is_true(given.source.attr("is_conj")()))) {
      wrong_type(given.name,
                 " is a lazily negated or conjugated tensor: call resolve_neg() or "
                 "resolve_conj() on it");
    }
  }

  [[nodiscard]] nb::object allocate(const dtype& type, const axes& shape,
                                    int device) const override {
    if (type.numpy.is_valid()) wrong_type("PyTorch has no dtype ", type.name());
    // A trace would record this allocation, and not the work that fills it.
    if (is_true(is_tracing_())) wrong_type("torch.jit.trace cannot record this call");
    axes strides = shape;
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      const bool is_last = axis + 1 == shape.size();
      strides[axis] = is_last ? 1 : strides[axis + 1] * std::max<int64_t>(shape[axis + 1], 1);
    }
    const nb::tuple arguments = nb::make_tuple(to_tuple(shape), to_tuple(strides));
    PyObject* made =
        PyObject_Call(empty_strided_.ptr(), arguments.ptr(), keywords(type, device).ptr());
    if (made == nullptr) throw nb::python_error();
    return nb::steal(made);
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

  nb::handle keywords(const dtype& type, int device) const {
    const std::pair key{type.kind, device};
    if (const auto known = keywords_.find(key); known != keywords_.end()) return known->second;
    nb::dict made;
    made["dtype"] = module_.attr(type.name().c_str());
    made["device"] = module_.attr("device")(device == host ? "cpu" : join("cuda:", device).c_str());
    return keywords_.emplace(key, made).first->second;
  }

  nb::object module_;
  nb::object empty_strided_;  // has one signature, and so reads its arguments faster than `empty`
  nb::object is_tracing_;
  nb::object increment_version_;
  nb::object forward_mode_;
  const exchange_api* api_;
  mutable std::map<std::pair<element, int>, nb::dict> keywords_;
};

}  // namespace

const library* make_torch_library(nb::handle module) { return new torch(module); }

}  // namespace lanewise::python
