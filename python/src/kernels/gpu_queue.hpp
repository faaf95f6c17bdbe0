// A GPU's stream and memory, for code that includes no CUDA header.
#pragma once

#include <functional>
#include <memory>

#include "kernels/items.hpp"

namespace lanewise::python {

// Memory that is given back with its last copy: on a GPU, in the order of its stream.
using block = std::shared_ptr<void>;

// Where a framework's memory comes from.
struct allocator {
  std::function<block(size_t bytes)> allocate;  // unset, Lanewise's own pool serves
  // Whether it keeps for a graph what was freed while that graph was captured. If not, a replay
  // would write into memory that has been handed out again, so the pool serves then too.
  bool serves_graphs = false;
};

// Running out of memory throws std::bad_alloc, or what the allocator throws.
class gpu_queue {
 public:
  virtual ~gpu_queue() = default;

  [[nodiscard]] virtual const gpu& executor() const = 0;
  [[nodiscard]] virtual void* stream() const = 0;
  [[nodiscard]] virtual bool is_capturing() const = 0;
  virtual block allocate(size_t bytes) = 0;
  // Between the device and pageable host memory, either way. The host's side is done on return.
  virtual void transfer(const void* from, void* to, size_t bytes) const = 0;
  virtual void wait() const = 0;
  virtual void wait_for_all_streams() const noexcept = 0;

  // The queue makes its device current until this. What it allocated may live on, with the queue.
  virtual void leave() noexcept = 0;
};

std::shared_ptr<gpu_queue> enter_gpu(int device, void* stream, allocator memory);

void release_gpu_scratch();

}  // namespace lanewise::python
