// One sum for each work-group, which the host needs as soon as the kernel ends.
#pragma once

#include <numeric>
#include <thread>

#include "opencl/array.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {

// They live in the host's memory where the driver allows it, so that no copy stands between kernel and
// answer.
template <typename T>
class PartialSums : public Array<T> {
 public:
  PartialSums() = default;
  PartialSums(const Device& device, std::size_t size)
      : Array<T>(device, device.host_buffer(size * sizeof(T))),
        polls_(device.info().shape == Shape::cpu && !device.info().is_shared) {}

  // Waits for the queue. No kernel may use the sums again until release().
  template <typename Total>
  Total total(const cl::CommandQueue& queue) {
    cl::Event done;
    mapped_ = static_cast<T*>(queue.enqueueMapBuffer(this->buffer(), polls_ ? CL_FALSE : CL_TRUE, CL_MAP_READ,
                                                     0, this->bytes(), nullptr, polls_ ? &done : nullptr));
    if (polls_) poll_then_wait(queue, done);
    return std::reduce(mapped_, mapped_ + this->size(), Total{});
  }

  void release(const cl::CommandQueue& queue) {
    queue.enqueueUnmapMemObject(this->buffer(), mapped_);
    queue.finish();
  }

 private:
  // A CPU driver puts a waiting thread to sleep, and waking it can take longer than a short kernel. A long
  // kernel needs this core. Where processes take turns, polling would be six times slower in one of five.
  static void poll_then_wait(const cl::CommandQueue& queue, const cl::Event& done) {
    constexpr double max_polling_ns = 100e3;
    queue.flush();
    const Stopwatch polling;
    while (done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE &&
           polling.nanoseconds() < max_polling_ns) {
      std::this_thread::yield();
    }
    done.wait();
  }

  bool polls_ = false;
  T* mapped_ = nullptr;
};

}  // namespace clgauge
