// Reading a call's arguments, and settling where it runs.
#include "arrays/call.hpp"

#include "arrays/overlap.hpp"

namespace lanewise::python {
namespace {

std::string device_name(int device) { return device == host ? "the CPU" : join("GPU ", device); }

}  // namespace

call::~call() {
  scratch_.clear();
  if (queue_) queue_->leave();
}

array call::read_keys(const char* name, nb::handle value) {
  if (value.is_none()) wrong_type(name, " is None, expected an array");
  array given = view_of(name, value);
  given.require_ndim(0, most_axes);
  include(given);
  return given;
}

array call::read(const char* name, nb::handle value) {
  array given = read_keys(name, value);
  if (given.home->needs_gradient(given)) {
    wrong_value(name,
                " requires a gradient, which this call does not compute: detach it, or call "
                "under torch.no_grad()");
  }
  return given;
}

array call::read_indices(const char* name, nb::handle value) {
  array given = read_keys(name, value);
  if (given.is_literal && given.size() == 0) given.type = element::int64;  // NumPy says float64
  given.require_integers();
  return given;
}

array call::read_out(nb::handle value) {
  if (value.is_none()) return {};
  array out = read("out", value);
  if (!out.is_writable) {
    wrong_value(
        "out is read-only, expected a writable NumPy, PyTorch or CuPy array in native byte "
        "order");
  }
  if (overlaps_itself(out)) wrong_value("out overlaps itself, expected a place for each item");
  return out;
}

void call::include(const array& given) {
  if (given.is_literal || (is_pinned_ && given.home == &numpy_library())) return;
  if (first_placed_ == nullptr) {
    first_placed_ = given.name;
    device_ = given.device;
  } else if (given.device != device_) {
    wrong_value(given.name, " is on ", device_name(given.device), " and ", first_placed_, " on ",
                device_name(device_), ", expected one device");
  }
  if (given.home == home_ || given.home == &numpy_library()) return;
  if (first_foreign_ != nullptr) {
    wrong_type(given.name, " is from ", given.home->name(), " and ", first_foreign_, " from ",
               home_->name(), ", expected one library besides NumPy");
  }
  first_foreign_ = given.name;
  home_ = given.home;
}

void call::run_at(const library& home, int device) {
  is_pinned_ = true;
  first_placed_ = first_foreign_ = "the index";
  home_ = &home;
  device_ = device;
}

void call::start() {
  if (device_ == host) return;
#ifdef LANEWISE_PYTHON_HAS_GPU
  queue_ = enter_gpu(device_, home_->stream(device_), home_->scratch(device_));
#else
  wrong_value(first_placed_, " is on a GPU, but Lanewise was built without CUDA");
#endif
}

void call::refuse_capture(std::string_view reason) const {
  if (is_capturing()) wrong_value(reason, ", which a CUDA graph cannot capture");
}

}  // namespace lanewise::python
