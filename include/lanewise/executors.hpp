// The executors: `lw::cpu` always, and `lw::gpu` in files that are compiled as CUDA.
#pragma once

#include "lanewise/cpu/executor.hpp"
#ifdef __CUDACC__
#include "lanewise/gpu/scratch.cuh"
#endif
