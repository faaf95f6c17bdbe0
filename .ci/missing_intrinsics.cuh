// CUDA's streaming store, which clang's own CUDA headers lack. Only clang-tidy reads this.
#pragma once
#pragma clang system_header

template <class T>
__device__ void __stcs(T* address, T value);
