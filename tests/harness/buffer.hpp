// Arrays in the memory of the executor under test.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "harness/machine.hpp"

namespace lanewise::test {

// Poisoned bytes. With guards, its destructor fails the test if a byte round them was written.
// Without, the allocation ends with the last byte, where the sanitizers see a stray read.
class raw_buffer {
 public:
  static constexpr unsigned char poison = 0xa5;

  raw_buffer(std::size_t bytes, std::size_t misalignment, bool guarded);
  raw_buffer(const raw_buffer&) = delete;
  raw_buffer& operator=(const raw_buffer&) = delete;
  ~raw_buffer();

  [[nodiscard]] unsigned char* data() const { return memory_ + front_; }
  [[nodiscard]] bool untouched() const;

 private:
  std::size_t front_;
  std::size_t bytes_;
  std::size_t back_;
  unsigned char* memory_;
};

// `buffer<const T>` is an input; `buffer<T>` can be written, and has guards.
template <class T>
class buffer {
 public:
  using values = std::vector<std::remove_const_t<T>>;

  explicit buffer(std::size_t count)
      : count_(count),
        raw_(count * sizeof(T), current_setting().awkward ? sizeof(T) : 0, !std::is_const_v<T>) {}

  explicit buffer(const values& items) : buffer(items.size()) { write(items); }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(raw_.data()); }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool untouched() const { return raw_.untouched(); }

  void write(const values& items) const {
    if (!items.empty()) copy_bytes(raw_.data(), items.data(), items.size() * sizeof(T));
  }

  [[nodiscard]] values read(std::size_t first, std::size_t count) const {
    values items(count);
    if (count != 0) copy_bytes(items.data(), data() + first, count * sizeof(T));
    return items;
  }

  [[nodiscard]] values read() const { return read(0, count_); }

 private:
  std::size_t count_;
  raw_buffer raw_;
};

template <class T>
buffer<const T> input(const std::vector<T>& items) {
  return buffer<const T>(items);
}

template <class T>
buffer<T> in_out(const std::vector<T>& items) {
  return buffer<T>(items);
}

template <class T>
buffer<T> output(std::size_t count) {
  return buffer<T>(count);
}

}  // namespace lanewise::test
