// Working memory on the CPU.
#pragma once

#include <utility>

#include "lanewise/cpu/executor.hpp"

namespace lanewise::detail {

// Uninitialised memory, aligned to a cache line at least. Throws std::bad_alloc.
void* allocate_host(size_t count, size_t item_bytes, size_t alignment);
void free_host(void* memory) noexcept;

template <class T>
class host_scratch {
 public:
  explicit host_scratch(size_t count)
      : items_(static_cast<T*>(allocate_host(count, sizeof(T), alignof(T)))) {}
  host_scratch(const host_scratch&) = delete;
  host_scratch& operator=(const host_scratch&) = delete;
  ~host_scratch() { free_host(items_); }

  [[nodiscard]] T* data() const { return items_; }

 private:
  T* items_;
};

// What compiled code knows of the caller's items.
struct item_size {
  size_t bytes;
  size_t alignment;
};

template <class T>
inline constexpr item_size size_of{sizeof(T), alignof(T)};

// Memory that one task uses again and again.
class growing_scratch {
 public:
  growing_scratch() = default;
  growing_scratch(const growing_scratch&) = delete;
  growing_scratch& operator=(const growing_scratch&) = delete;
  ~growing_scratch() { free_host(memory_); }

  // Room for `count` items of one and the same size. What was there before is lost.
  void* room(size_t count, item_size item) {
    if (count > count_) {
      free_host(std::exchange(memory_, nullptr));
      count_ = 0;
      memory_ = allocate_host(count, item.bytes, item.alignment);
      count_ = count;
    }
    return memory_;
  }

  template <class T>
  T* room(size_t count) {
    return static_cast<T*>(room(count, size_of<T>));
  }

 private:
  void* memory_ = nullptr;
  size_t count_ = 0;
};

}  // namespace lanewise::detail
