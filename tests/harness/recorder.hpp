// A sink that keeps what it is given.
#pragma once

#include "harness/test.hpp"
#include "lanewise/core/outputs.hpp"

namespace lanewise::test {

// Adds one, from any thread of either executor, and returns the number before.
LANEWISE_HOST_DEVICE inline unsigned increment(unsigned* counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, 1U);
#else
  return __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED);
#endif
}

template <class T>
struct record {
  T* values;
  unsigned* calls;

  template <class Position, class Value>
  LANEWISE_HOST_DEVICE void operator()(Position position, const Value& value) const {
    static_assert(std::is_same_v<Position, std::int64_t> && std::is_same_v<Value, T>);
    values[position] = value;
    increment(calls + position);
  }
};

template <class T>
class recorder {
 public:
  explicit recorder(std::size_t count) : values_(count), calls_(std::vector<unsigned>(count)) {}

  [[nodiscard]] auto sink() const { return lw::sink(record<T>{values_.data(), calls_.data()}); }

  // The values by position. Fails the test unless each position was given exactly once.
  [[nodiscard]] std::vector<T> read() const {
    EXPECT_TRUE(same(calls_.read(), std::vector<unsigned>(calls_.size(), 1))) << "calls of a sink";
    return values_.read();
  }

 private:
  buffer<T> values_;
  buffer<unsigned> calls_;
};

}  // namespace lanewise::test
