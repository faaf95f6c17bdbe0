#include <algorithm>
#include <vector>

#include "kernels/gpu_queue.hpp"
#include "lanewise/gpu/launch.cuh"

namespace lanewise::python {
namespace {

using detail::check_cuda;

block from_pool(size_t bytes, cudaStream_t stream) {
  auto& pool = detail::scratch_pool::instance();
  try {
    return {pool.allocate(bytes, stream),
            [&pool, bytes, stream](void* memory) { pool.deallocate(memory, bytes, stream); }};
  } catch (const cuda_error& error) {
    if (error.code() == cudaErrorMemoryAllocation) throw std::bad_alloc();
    throw;
  }
}

class cuda_queue final : public gpu_queue, memory_resource {
 public:
  cuda_queue(int device, cudaStream_t stream, allocator memory)
      : on_{stream, this}, memory_(std::move(memory)), device_(device) {
    if (device != previous_) check_cuda(cudaSetDevice(device), "choosing the arrays' device");
  }

  [[nodiscard]] const gpu& executor() const override { return on_; }
  [[nodiscard]] void* stream() const override { return on_.stream; }

  [[nodiscard]] bool is_capturing() const override {
    cudaStreamCaptureStatus status{};
    check_cuda(cudaStreamIsCapturing(on_.stream, &status), "asking about the stream");
    return status != cudaStreamCaptureStatusNone;
  }

  block allocate(size_t bytes) override {
    const bool framework_serves = memory_.allocate && (memory_.serves_graphs || !is_capturing());
    return framework_serves ? memory_.allocate(bytes) : from_pool(bytes, on_.stream);
  }

  void transfer(const void* from, void* to, size_t bytes) const override {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, on_.stream),
               "copying between the host and the device");
  }

  void wait() const override { detail::wait(on_); }

  void wait_for_all_streams() const noexcept override {
    int current = device_;
    cudaGetDevice(&current);
    cudaSetDevice(device_);
    cudaDeviceSynchronize();
    cudaSetDevice(current);
  }

  void leave() noexcept override {
    if (device_ != previous_) cudaSetDevice(previous_);
  }

 private:
  void* allocate(size_t bytes, cudaStream_t /*stream*/) override {
    return scratch_.emplace_back(allocate(bytes)).get();
  }

  void deallocate(void* memory, size_t /*bytes*/, cudaStream_t /*stream*/) noexcept override {
    std::erase_if(scratch_, [&](const block& held) { return held.get() == memory; });
  }

  gpu on_;
  allocator memory_;
  int device_;
  int previous_ = detail::current_device();
  std::vector<block> scratch_;
};

}  // namespace

std::shared_ptr<gpu_queue> enter_gpu(int device, void* stream, allocator memory) {
  return std::make_shared<cuda_queue>(device, static_cast<cudaStream_t>(stream), std::move(memory));
}

void release_gpu_scratch() { release_scratch(); }

}  // namespace lanewise::python
