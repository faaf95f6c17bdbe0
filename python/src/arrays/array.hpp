// An argument or a result: a view of some library's array.
#pragma once

#include <string>

#include "arrays/errors.hpp"

namespace lanewise::python {

class library;

struct dtype {
  dtype(element type = element::int64)  // NOLINT(google-explicit-constructor)
      : kind(type), bytes(bytes_of(type)) {}
  dtype(element type, size_t size, nb::object numpy_dtype)
      : kind(type), bytes(size), numpy(std::move(numpy_dtype)) {}

  // As NumPy spells it.
  [[nodiscard]] std::string name() const;

  friend bool operator==(const dtype& a, const dtype& b) {
    return a.kind == b.kind && (a.numpy.is(b.numpy) || a.numpy.equal(b.numpy));
  }

  element kind;
  size_t bytes;
  nb::object numpy;  // only for times and opaque types, which `kind` does not describe in full
};

// The device of arrays in the CPU's memory. GPUs count from 0.
inline constexpr int host = -1;

struct array {
  const char* name = nullptr;  // null for an optional argument that was not given
  char* data = nullptr;
  dtype type;
  axes shape;
  axes strides;  // in bytes
  const library* home = nullptr;
  int device = host;
  bool is_writable = false;
  bool is_literal = false;  // a scalar or a list, which goes to any device
  bool is_new = false;      // a result that the call has allocated
  nb::object source;
  nb::object owner;  // of the memory, where `source` alone does not hold it

  explicit operator bool() const { return name != nullptr; }
  [[nodiscard]] int ndim() const { return shape.size(); }
  [[nodiscard]] size_t size() const { return shape.product(); }
  [[nodiscard]] strided memory() const { return {data, type.bytes, shape, strides}; }

  // Null `byte_strides` mean row-major. `type` must be set.
  void set_memory(void* first, int count, const int64_t* lengths, const int64_t* byte_strides);

  // Whether kernels can take it as it is: row-major without gaps, and aligned.
  [[nodiscard]] bool is_dense() const;

  // The first byte that it touches, and the one after the last. It must not be empty.
  [[nodiscard]] std::pair<char*, char*> extent() const;

  [[nodiscard]] array with_last_axis(int axis) const;
  // The shapes must broadcast.
  [[nodiscard]] array broadcast_to(const axes& target) const;

  void require_number() const;
  void require_key() const;  // a number or a time
  void require_integers() const;
  void require_ndim(int least, int most) const;
  void require_shape(const axes& expected) const;
  void require_type(const dtype& expected) const;
};

// A row-major array at `data`, on `device`, that no library owns.
array dense_array(const char* name, void* data, const dtype& type, const axes& shape, int device);

// The shape to which both broadcast. The names are for the error.
axes broadcast(const axes& a, const axes& b, const char* name_of_a, const char* name_of_b);

}  // namespace lanewise::python
