#include "opencl/array.hpp"

#include <mutex>

namespace clgauge {
namespace {

// OpenCL allows calls from several threads at once, but a driver's locking is not what we are checking.
std::mutex driver_lock;

std::span<std::byte> staging_for(const Device& device, const Chunk& chunk) {
  return {device.staging() + chunk.worker * chunk_bytes, chunk.size};
}

}  // namespace

RawArray::RawArray(const Device& device, cl::Buffer buffer)
    : device_(&device), buffer_(std::move(buffer)), bytes_(buffer_.getInfo<CL_MEM_SIZE>()) {}

void RawArray::poison() const {
  const cl::CommandQueue& queue = device_->queue();
  if (bytes_ % sizeof(cl_uint) == 0) {
    queue.enqueueFillBuffer(buffer_, cl_uint{poison_byte} * 0x01010101U, 0, bytes_);
  } else {
    queue.enqueueFillBuffer(buffer_, poison_byte, 0, bytes_);
  }
  // A driver that dropped the fill would let an earlier answer pass for the next.
  unsigned char last = 0;
  queue.enqueueReadBuffer(buffer_, CL_TRUE, bytes_ - 1, 1, &last);
  if (last != poison_byte) throw Failure("clEnqueueFillBuffer left the buffer unchanged");
}

void RawArray::write_chunks(const Visitor& produce) const {
  for_each_chunk(bytes_, chunk_bytes, [&](const Chunk& chunk) {
    const auto staged = staging_for(*device_, chunk);
    produce(staged, chunk.begin);
    const std::lock_guard lock(driver_lock);
    device_->queue().enqueueWriteBuffer(buffer_, CL_TRUE, chunk.begin, chunk.size, staged.data());
  });
  device_->queue().finish();
}

void RawArray::read_chunks(const Visitor& consume) const {
  for_each_chunk(bytes_, chunk_bytes, [&](const Chunk& chunk) {
    const auto staged = staging_for(*device_, chunk);
    // Staging may still hold the right answer from before: a read that does nothing must show.
    staged.front() = ~staged.front();
    {
      const std::lock_guard lock(driver_lock);
      device_->queue().enqueueReadBuffer(buffer_, CL_TRUE, chunk.begin, chunk.size, staged.data());
    }
    consume(staged, chunk.begin);
  });
}

}  // namespace clgauge
