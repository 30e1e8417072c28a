// One sum for each work-group, which the host needs as soon as the kernel ends.
#pragma once

#include <numeric>

#include "harness/array.hpp"

namespace clgauge {

// They live in the host's memory where the driver allows it, so that no copy stands between kernel and
// answer.
template <typename T>
class PartialSums : public Array<T> {
 public:
  PartialSums() = default;
  PartialSums(const Device& device, std::size_t size)
      : Array<T>(device, device.host_buffer(size * sizeof(T))) {}

  // Waits for the queue. No kernel may use the sums again until release().
  template <typename Total>
  Total total(const cl::CommandQueue& queue) {
    mapped_ = static_cast<T*>(queue.enqueueMapBuffer(this->buffer(), CL_TRUE, CL_MAP_READ, 0, this->bytes()));
    return std::reduce(mapped_, mapped_ + this->size(), Total{});
  }

  void release(const cl::CommandQueue& queue) {
    queue.enqueueUnmapMemObject(this->buffer(), mapped_);
    queue.finish();
  }

 private:
  T* mapped_ = nullptr;
};

}  // namespace clgauge
