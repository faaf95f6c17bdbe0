// Hides the library's header of this name, as no macro can give `extern __shared__` a meaning.
#pragma once

#include <cuda_runtime.h>

namespace lanewise::detail {

inline uint4* dynamic_shared = nullptr;  // that of the running block

}  // namespace lanewise::detail
