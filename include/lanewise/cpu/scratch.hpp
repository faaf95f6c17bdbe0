// Working memory on the CPU.
#pragma once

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

}  // namespace lanewise::detail
