// One call from Python: where its arrays live, and so where it runs.
//
// A call reads all its arrays, then `start`s, brings them into the kernels' form with `input` and
// `output`, runs the kernels, and `finish`es. Every refusal comes before the first write to `out`.
#pragma once

#include <atomic>
#include <vector>

#include "arrays/gil.hpp"
#include "arrays/library.hpp"
#include "lanewise/cpu/executor.hpp"

namespace lanewise::python {

// For the CPU; 0 takes OpenMP's default.
inline std::atomic<int> thread_limit = 0;

class call {
 public:
  explicit call(bool check = true) : check_(check) {}
  call(const call&) = delete;
  call& operator=(const call&) = delete;
  ~call();

  // An argument whose values reach the result, and which therefore must not need a gradient.
  array read(const char* name, nb::handle value);
  // One that decides only positions, which have no gradient.
  array read_keys(const char* name, nb::handle value);
  array read_indices(const char* name, nb::handle value);
  array read_optional_indices(const char* name, nb::handle value) {
    return value.is_none() ? array() : read_indices(name, value);
  }
  // An array to write to, or None.
  array read_out(nb::handle value);

  // Counts among the arguments one that was read before.
  void include(const array& given);
  // Instead of where the arrays are, which must then be NumPy's.
  void run_at(const library& home, int device);
  void start();

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] const library& home() const { return *home_; }
  [[nodiscard]] const std::shared_ptr<gpu_queue>& queue() const { return queue_; }

  // Whether to check values, which waits for a GPU and so cannot be captured.
  [[nodiscard]] bool checks() const { return check_ && !is_capturing(); }
  // Likewise, for the checks that the library makes itself on the CPU.
  [[nodiscard]] bool checks_on_gpu() const { return device_ != host && checks(); }
  void refuse_capture(std::string_view reason) const;

  // Calls `work(executor)` without the GIL.
  template <class Work>
  auto run(const Work& work) const {
    const without_gil released;
#ifdef LANEWISE_PYTHON_HAS_GPU
    if (queue_) return work(queue_->executor());
#endif
    return work(cpu{thread_limit.load(std::memory_order_relaxed)});
  }

  // Memory that lasts as long as the call.
  items scratch(element type, size_t count);
  items copy_of(items original);
  // Copies between the host and the call's device, either way.
  void transfer(const void* from, void* to, size_t bytes) const;

  // The items of `given` in row-major order, converted to `type`. No copy is made of a dense array
  // of that type.
  items input(const array& given, element type);
  // Likewise, as they are.
  void* input(const array& given);
  // Likewise, as int32 or int64. A uint64 too large for that turns negative, and so stays invalid.
  items input_indices(const array& given);

  // `out` if it was given, which must then have this type and shape. Else a new array.
  array result(const array& out, const dtype& type, const axes& shape);

  // Where to write the items of `target`, in row-major order and as `type`. They reach it by the
  // time of `finish`.
  items output(const array& target, element type);
  void* output(const array& target);

  // The object to return for a `result`.
  nb::object finish(const array& made);

 private:
  // A conversion, or where `from` is opaque a copy.
  struct late_write {
    items from;
    items converted;
    strided copied;
  };

  [[nodiscard]] bool is_capturing() const { return queue_ && queue_->is_capturing(); }
  block allocate(size_t count, size_t item_bytes);
  void* hold(size_t count, size_t item_bytes);
  array uploaded(const array& literal);

  bool check_;
  bool is_pinned_ = false;               // by `run_at`
  const char* first_placed_ = nullptr;   // the argument that chose the device
  const char* first_foreign_ = nullptr;  // and the one that chose the library
  const library* home_ = &numpy_library();
  int device_ = host;
  std::shared_ptr<gpu_queue> queue_;
  std::vector<block> scratch_;
  std::vector<late_write> late_writes_;
};

}  // namespace lanewise::python
