// Stream-ordered working memory.
#pragma once

#include <map>
#include <mutex>

#include "lanewise/core/arithmetic.hpp"
#include "lanewise/gpu/device.cuh"

namespace lanewise {
namespace detail {

// One CUDA memory pool for each device. It keeps what is freed, so a repeated call allocates
// nothing, and it is apart from the device's default pool, whose settings are the program's.
class scratch_pool final : public memory_resource {
 public:
  static scratch_pool& instance() {
    static scratch_pool pool;
    return pool;
  }

  void* allocate(size_t bytes, cudaStream_t stream) override {
    void* memory = nullptr;
    check_cuda(cudaMallocFromPoolAsync(&memory, bytes, pool(), stream), "allocating scratch");
    return memory;
  }

  void deallocate(void* memory, size_t /*bytes*/, cudaStream_t stream) noexcept override {
    cudaFreeAsync(memory, stream);
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [device, pool] : pools_) {
      check_cuda(cudaMemPoolTrimTo(pool, 0), "releasing scratch");
    }
  }

 private:
  cudaMemPool_t pool() {
    const int device = current_device();
    const std::scoped_lock lock(mutex_);
    if (!pools_.contains(device)) pools_.emplace(device, create(device));
    return pools_[device];
  }

  static cudaMemPool_t create(int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    std::uint64_t keep_all = ~std::uint64_t{0};
    cudaMemPool_t pool = nullptr;
    // The program's first call may be a captured one, where only this mode allows the creation.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t code = cudaMemPoolCreate(&pool, &properties);
    if (code == cudaSuccess) {
      code = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    check_cuda(code, "creating the scratch pool");
    return pool;
  }

  std::mutex mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

// Uninitialised device memory for the work that is queued on the stream while this lives.
template <class T>
class device_scratch {
 public:
  device_scratch(const gpu& on, size_t count)
      : resource_(on.memory != nullptr ? on.memory : &scratch_pool::instance()),
        stream_(on.stream),
        bytes_(static_cast<size_t>(lesser(uint128{count} * sizeof(T), ~size_t{0}))),
        items_(count == 0 ? nullptr : static_cast<T*>(resource_->allocate(bytes_, stream_))) {}
  device_scratch(const device_scratch&) = delete;
  device_scratch& operator=(const device_scratch&) = delete;

  ~device_scratch() {
    if (items_ != nullptr) resource_->deallocate(items_, bytes_, stream_);
  }

  [[nodiscard]] T* data() const { return items_; }

  void fill_bytes(int value, size_t at_most = ~size_t{0}) const {
    if (items_ == nullptr) return;
    check_cuda(cudaMemsetAsync(items_, value, lesser(bytes_, at_most), stream_),
               "clearing scratch");
  }

 private:
  memory_resource* resource_;
  cudaStream_t stream_;
  size_t bytes_;
  T* items_;
};

}  // namespace detail

/// Returns to the system the scratch that Lanewise's own pool has kept, on every device. Scratch
/// of work that the host has not yet waited for stays.
inline void release_scratch() { detail::scratch_pool::instance().release(); }

}  // namespace lanewise
