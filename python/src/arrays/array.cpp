#include "arrays/array.hpp"

namespace lanewise::python {

std::string dtype::name() const {
  constexpr const char* names[] = {"bool",     "uint8",   "uint16",  "uint32",    "uint64",
                                   "int8",     "int16",   "int32",   "int64",     "float16",
                                   "bfloat16", "float32", "float64", "complex64", "complex128"};
  static_assert(std::size(names) == static_cast<size_t>(element::time));
  return numpy.is_valid() ? nb::str(numpy).c_str() : names[static_cast<int>(kind)];
}

void array::set_memory(void* first, int count, const int64_t* lengths,
                       const int64_t* byte_strides) {
  if (count >= axes::capacity) wrong_value(name, " has ", count, " axes, which are too many");
  data = static_cast<char*>(first);
  shape.assign(lengths, count);
  strides.assign(byte_strides != nullptr ? byte_strides : lengths, count);
  if (byte_strides != nullptr) return;
  size_t step = type.bytes;
  for (int axis = count - 1; axis >= 0; --axis) {
    strides[axis] = static_cast<int64_t>(step);
    step *= shape[axis];
  }
}

bool array::is_dense() const {
  auto step = static_cast<int64_t>(type.bytes);
  for (int axis = ndim() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != step) return false;
    step *= shape[axis];
  }
  const size_t alignment = bytes_of(widest_word(type.bytes | 8));
  return (reinterpret_cast<std::uintptr_t>(data) & (alignment - 1)) == 0;
}

std::pair<char*, char*> array::extent() const {
  std::pair ends{data, data + type.bytes};
  for (int axis = 0; axis < ndim(); ++axis) {
    (strides[axis] < 0 ? ends.first : ends.second) += (shape[axis] - 1) * strides[axis];
  }
  return ends;
}

array array::with_last_axis(int axis) const {
  array moved = *this;
  moved.shape.move_to_back(axis);
  moved.strides.move_to_back(axis);
  return moved;
}

array array::broadcast_to(const axes& target) const {
  array wide = *this;
  wide.shape = wide.strides = target;
  for (int axis = 0; axis < target.size(); ++axis) {
    const int own = axis - (target.size() - ndim());
    wide.strides[axis] = own >= 0 && shape[own] != 1 ? strides[own] : 0;
  }
  return wide;
}

void array::require_number() const {
  if (!is_number(type.kind)) {
    wrong_type(name, " has dtype ", type.name(), ", expected integers, floats or bools");
  }
}

void array::require_key() const {
  if (type.kind != element::time) require_number();
}

void array::require_integers() const {
  if (!is_integer(type.kind)) wrong_type(name, " has dtype ", type.name(), ", expected integers");
}

void array::require_ndim(int least, int most) const {
  if (ndim() < least) {
    wrong_value(name, " has shape ", to_text(shape), ", expected ", least, " or more axes");
  }
  if (ndim() > most) {
    wrong_value(name, " has shape ", to_text(shape), ", expected at most ", most,
                most == 1 ? " axis" : " axes");
  }
}

void array::require_shape(const axes& expected) const {
  if (shape != expected) {
    wrong_value(name, " has shape ", to_text(shape), ", expected ", to_text(expected));
  }
}

void array::require_type(const dtype& expected) const {
  if (type != expected)
    wrong_type(name, " has dtype ", type.name(), ", expected ", expected.name());
}

array dense_array(const char* name, void* data, const dtype& type, const axes& shape, int device) {
  array made;
  made.name = name;
  made.type = type;
  made.device = device;
  made.set_memory(data, shape.size(), shape.begin(), nullptr);
  return made;
}

axes broadcast(const axes& a, const axes& b, const char* name_of_a, const char* name_of_b) {
  axes joint = a.size() < b.size() ? b : a;
  const axes& shorter = a.size() < b.size() ? a : b;
  for (int axis = 0; axis < shorter.size(); ++axis) {
    int64_t& length = joint[axis + joint.size() - shorter.size()];
    if (length == 1) {
      length = shorter[axis];
    } else if (shorter[axis] != 1 && shorter[axis] != length) {
      wrong_value(name_of_a, " ", to_text(a), " and ", name_of_b, " ", to_text(b),
                  " do not broadcast");
    }
  }
  return joint;
}

}  // namespace lanewise::python
