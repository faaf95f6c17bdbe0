#include "arrays/dlpack.hpp"

namespace lanewise::python {
namespace {

element element_from_dlpack(const char* name, nb::dlpack::dtype type) {
  for (int i = 0; i <= static_cast<int>(element::complex128); ++i) {
    if (to_dlpack(static_cast<element>(i)) == type) return static_cast<element>(i);
  }
  wrong_type(name, " has a dtype of ", int{type.bits}, " bits that Lanewise does not know");
}

int device_from_dlpack(const char* name, nb::dlpack::device device) {
  switch (device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: return host;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: return device.device_id;
    default: wrong_value(name, " is on a device that is neither the CPU nor a CUDA GPU");
  }
}

}  // namespace

nb::dlpack::dtype to_dlpack(element type) {
  using code = nb::dlpack::dtype_code;
  const code family = type == element::boolean    ? code::Bool
                      : is_unsigned(type)         ? code::UInt
                      : is_integer(type)          ? code::Int
                      : type == element::bfloat16 ? code::Bfloat
                      : is_float(type)            ? code::Float
                                                  : code::Complex;
  return {static_cast<std::uint8_t>(family), static_cast<std::uint8_t>(8 * bytes_of(type)), 1};
}

void describe(array& given, const nb::dlpack::dltensor& tensor) {
  given.type = element_from_dlpack(given.name, tensor.dtype);
  given.device = device_from_dlpack(given.name, tensor.device);
  given.set_memory(static_cast<char*>(tensor.data) + tensor.byte_offset, tensor.ndim, tensor.shape,
                   tensor.strides);
  if (tensor.data == nullptr && given.size() != 0) {
    wrong_type(given.name, " has no memory of its own, expected a plain array");
  }
  if (tensor.strides == nullptr) return;
  // DLPack counts strides in items.
  for (int axis = 0; axis < given.ndim(); ++axis) {
    given.strides[axis] = static_cast<int64_t>(given.strides[axis] * given.type.bytes);
  }
}

// The capsule is never marked as used, so it frees the export when it goes.
void describe_capsule(array& given, nb::object capsule) {
  // A DLManagedTensor starts with its DLTensor.
  const void* tensor = PyCapsule_GetPointer(capsule.ptr(), "dltensor");
  if (tensor == nullptr) throw nb::python_error();
  describe(given, *static_cast<const nb::dlpack::dltensor*>(tensor));
  given.owner = std::move(capsule);
}

void refuse_export(const array& given, const nb::python_error& reason) {
  const std::string text = nb::str(reason.value()).c_str();
  wrong_type(given.name, " is not a plain array on one device: ", text.substr(0, text.find('\n')));
}

}  // namespace lanewise::python
