// Pitched arrays in the memory of the executor under test.
#pragma once

#include <algorithm>

#include "harness/test.hpp"
#include "lanewise/core/inputs.hpp"

namespace lanewise::test {

// Rows of `length` items with `padding` poisoned items between them. The last row has none, so
// that a write past it meets the guard.
template <class T>
class pitched_buffer {
 public:
  pitched_buffer(std::size_t rows, std::size_t length, std::size_t padding)
      : rows_(rows), length_(length), pitch_(length + padding), all_(rows * pitch_ - padding) {}

  pitched_buffer(const std::vector<T>& items, std::size_t length, std::size_t padding)
      : pitched_buffer(items.size() / length, length, padding) {
    std::vector<T> padded = all_.read();
    for (std::size_t i = 0; i < items.size(); ++i)
      padded[i / length * pitch_ + i % length] = items[i];
    all_.write(padded);
  }

  [[nodiscard]] auto view() const {
    return lw::pitched(all_.data(), pitch_ * sizeof(T), rows_, length_);
  }

  // The items, row by row. Fails the test if the padding was written.
  [[nodiscard]] std::vector<T> read() const {
    const std::vector<T> padded = all_.read();
    std::vector<T> items;
    std::vector<T> padding;
    for (std::size_t i = 0; i < padded.size(); ++i) {
      (i % pitch_ < length_ ? items : padding).push_back(padded[i]);
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(padding.data());
    const std::size_t size = padding.size() * sizeof(T);
    EXPECT_EQ(std::size_t(std::count(bytes, bytes + size, raw_buffer::poison)), size)
        << "a write to the padding of a pitched array";
    return items;
  }

 private:
  std::size_t rows_;
  std::size_t length_;
  std::size_t pitch_;
  buffer<T> all_;
};

}  // namespace lanewise::test
