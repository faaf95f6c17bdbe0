// The shared memory whose size a launch sets. The tests' simulator replaces this one header, so
// kernels declare no `extern __shared__` array of their own.
#pragma once

namespace lanewise::detail {

extern __shared__ uint4 dynamic_shared[];

}  // namespace lanewise::detail
