// Hides the library's header of this name, as no macro can give `extern __shared__` a meaning.
#pragma once

#include "simulator/scheduler.hpp"

namespace lanewise::detail {

template <class T>
T* dynamic_shared() {
  return static_cast<T*>(simulator::dynamic_shared_memory());
}

}  // namespace lanewise::detail
