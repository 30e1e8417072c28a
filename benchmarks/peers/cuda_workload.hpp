// What a workload needs to run through CUDA, on the GPU that the OpenCL rows use.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/erase.hpp>
#include <memory>

#include "measure/workload.hpp"

namespace clgauge::peers {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw Failure("CUDA: {}", cudaGetErrorString(status));
}

inline void select_in_cuda(const DeviceInfo& device) {
  int gpus = 0;
  cudaGetDeviceCount(&gpus);
  for (int index = 0; index < gpus; ++index) {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, index));
    const auto uuid = std::bit_cast<std::array<unsigned char, 16>>(properties.uuid);
    if (fmt::format("{:02x}", fmt::join(uuid, "")) == boost::erase_all_copy(device.id, "-")) {
      return check_cuda(cudaSetDevice(index));
    }
  }
  throw Unsupported("CUDA does not know this device");
}

template <typename T>
class CudaArray {
 public:
  CudaArray() = default;
  explicit CudaArray(std::uint64_t size) : size_(size) {
    void* data = nullptr;
    check_cuda(cudaMalloc(&data, size * sizeof(T)));
    data_.reset(static_cast<T*>(data), cudaFree);
  }

  template <typename Function>
  CudaArray(std::uint64_t size, const Function& value_at) : CudaArray(size) {
    check_cuda(cudaMemcpy(data(), generated<T>(size, value_at).data(), size * sizeof(T), cudaMemcpyDefault));
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  void read(T* target) const { check_cuda(cudaMemcpy(target, data(), size_ * sizeof(T), cudaMemcpyDefault)); }

  void poison() const {
    check_cuda(cudaMemset(data(), poison_byte, size_ * sizeof(T)));
    check_cuda(cudaDeviceSynchronize());
  }

 private:
  std::uint64_t size_ = 0;
  std::shared_ptr<T> data_;
};

// Takes the device clock from CUDA's events, over the same batch that an OpenCL row gets.
template <typename Problem>
class CudaWorkload : public Problem {
 public:
  using Problem::Problem;

 protected:
  virtual void launch() = 0;

  // For a launch() that needs memory, and for one that returns before its answer is on the host.
  virtual void allocate() {}
  virtual void fetch_answer() {}

 private:
  [[nodiscard]] bool on_device_clock() const { return this->clock() == Clock::device; }

  void prepare() final {
    select_in_cuda(this->info());
    Problem::prepare();
    for (auto* event : {&start_, &end_}) {
      cudaEvent_t created = nullptr;
      check_cuda(cudaEventCreate(&created));
      event->reset(created, cudaEventDestroy);
    }
    allocate();
  }

  void submit() final {
    if (on_device_clock() && this->trial().submitted == 1) check_cuda(cudaEventRecord(start_.get()));
    launch();
  }

  void wait() final {
    if (on_device_clock()) check_cuda(cudaEventRecord(end_.get()));
    fetch_answer();
  }

  void after_trial() final {
    if (!on_device_clock()) return;
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
    this->set_own_time(1e6 * milliseconds);
  }

  std::shared_ptr<CUevent_st> start_, end_;
};

}  // namespace clgauge::peers
