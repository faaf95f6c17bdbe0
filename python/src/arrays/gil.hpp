// Giving up and taking the GIL.
//
// Before 3.14, Python ends a daemon thread that asks for the GIL during shutdown by unwinding its
// stack. Through nanobind's guards that aborts the process. These park the thread, as 3.14 does.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace lanewise::python {

template <class Take>
auto take_gil_or_park(const Take& take) noexcept {
  try {
    return take();
  } catch (...) {
    while (true) pause();
  }
}

class without_gil {
 public:
  without_gil() = default;
  without_gil(const without_gil&) = delete;
  without_gil& operator=(const without_gil&) = delete;
  ~without_gil() {
    take_gil_or_park([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

class with_gil {
 public:
  with_gil() = default;
  with_gil(const with_gil&) = delete;
  with_gil& operator=(const with_gil&) = delete;
  ~with_gil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = take_gil_or_park(PyGILState_Ensure);
};

}  // namespace lanewise::python
