// What a SortedIndex holds.
#pragma once

#include "arrays/call.hpp"
#include "kernels/search.hpp"

namespace lanewise::python {

class any_index {
 public:
  // `place` is None, or the library and the device to which NumPy's keys and offsets are to go.
  any_index(nb::handle given_keys, nb::handle given_offsets, nb::handle place);
  any_index(const any_index&) = delete;
  any_index& operator=(const any_index&) = delete;
  ~any_index();

  // Each call that searches the index says so, once it has started.
  void note_use(const call& in) const;

  // The arguments that build the index again. The arrays are NumPy's, because the frameworks do not
  // load every dtype as they pickled it.
  [[nodiscard]] nb::object arguments() const;

  array keys;  // their shape, place and widened type, but no memory
  bool is_ragged = false;
  bool has_nat = false;
  kernels::tables tables;
  size_t bytes = 0;

 private:
  std::shared_ptr<gpu_queue> queue_;  // which holds the memory, and so must outlive `index_`
  std::shared_ptr<const void> index_;
  mutable bool has_left_its_stream_ = false;
};

// The tables between `offsets`. Without those, each row of `keys` is one.
kernels::tables tables_in(call& in, const array& keys, element type, const array& offsets);

}  // namespace lanewise::python
