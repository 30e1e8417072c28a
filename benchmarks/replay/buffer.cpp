#include "replay/buffer.hpp"

#include <algorithm>
#include <atomic>

#include "opencl/launch.hpp"
#include "support/hash.hpp"

namespace clgauge::replay {
namespace {

std::vector<std::byte> bytes_of(const Content& content, std::uint64_t offset, std::size_t size) {
  std::vector<std::byte> bytes(size);
  content.write(bytes, offset);
  return bytes;
}

cl::Buffer part_of(cl::Buffer whole, const View& view) {
  const cl_buffer_region region = {view.offset, view.bytes};
  try {
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  } catch (const cl::Error& error) {
    if (error.err() != CL_MISALIGNED_SUB_BUFFER_OFFSET) throw;
    throw Unsupported("no sub-buffer of this device can start at byte {}", view.offset);
  }
}

}  // namespace

Buffer::Buffer(const Device& device, const Argument& argument)
    : RawArray(device, device.buffer(argument.bytes())),
      argument_(&argument),
      mirror_(mirror_for(device, argument)) {
  if (!argument.initial) return;
  fill(*argument.initial);
  if (mirror_) {
    // Read back, since an image may store a value in another form.
    mirror_->copy_from(buffer());
    mirror_->copy_to(buffer());
  }
  initial_digest_ = digest();
}

std::uint64_t Buffer::device_bytes_for(const Argument& argument) {
  if (!argument.owns_memory()) return 0;
  const bool has_mirror = argument.kind != Argument::Kind::buffer;
  return argument.bytes() * (1 + (has_mirror ? 1 : 0) + (argument.is_updated() ? 1 : 0));
}

void Buffer::pass(cl::Kernel& kernel, cl_uint index, const View& view) {
  if (mirror_) return mirror_->pass(kernel, index, view.offset);
  if (view.bytes != 0 && !parts_.contains(index)) parts_[index] = part_of(buffer(), view);
  kernel.setArg(index, view.bytes == 0 ? buffer() : parts_.at(index));
}

void Buffer::poison_output() const {
  if (argument_->initial) return;
  poison();
  if (mirror_) mirror_->copy_from(buffer());
}

void Buffer::restore() const {
  if (initial_copy_() == nullptr) return;
  if (mirror_) return mirror_->copy_from(initial_copy_);
  device().queue().enqueueCopyBuffer(initial_copy_, buffer(), 0, 0, bytes());
  device().queue().finish();
}

std::string Buffer::check(const Leeway& leeway) {
  if (mirror_) {
    poison();  // or a copy that does nothing would leave the last answer here
    mirror_->copy_to(buffer());
  }
  std::string found = digest();
  if (argument_->expected && found != right_digest_) {
    expect(*argument_->expected, leeway);
    right_digest_ = found;
  }
  // What varies may hold its input after one launch, and not after the next.
  const bool is_written = found != initial_digest_ || argument_->varies;
  if (argument_->initial && is_written && initial_copy_() == nullptr) {
    initial_copy_ = device().buffer(bytes());
    fill(*argument_->initial);
    device().queue().enqueueCopyBuffer(buffer(), initial_copy_, 0, 0, bytes());
    device().queue().finish();
  }
  return argument_->expected ? "" : found;
}

void Buffer::fill(const Content& content) const { write_chunks(content.write); }

std::string Buffer::digest() const {
  // Threads read the chunks in any order.
  std::vector<std::string> parts(divide_up(bytes(), chunk_bytes));
  read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
    parts[offset / chunk_bytes] =
        Hash().add({reinterpret_cast<const char*>(chunk.data()), chunk.size()}).hex();
  });
  Hash hash;
  for (const auto& part : parts) hash.add(part);
  return hash.hex();
}

void Buffer::expect(const Content& expected, const Leeway& leeway) {
  std::atomic<bool> differs = false;
  read_chunks([&](std::span<std::byte> chunk, std::uint64_t offset) {
    if (!differs && !std::ranges::equal(chunk, bytes_of(expected, offset, chunk.size()))) differs = true;
  });
  if (!differs) return;

  require_host_memory(3 * bytes());
  std::vector<std::byte> found(bytes()), before;
  read_chunks(
      [&](std::span<std::byte> chunk, std::uint64_t offset) { std::ranges::copy(chunk, &found[offset]); });
  if (argument_->initial) before = bytes_of(*argument_->initial, 0, bytes());
  const bool is_image = argument_->kind == Argument::Kind::image;
  const Difference difference =
      difference_of({argument_->type, is_image, before, bytes_of(expected, 0, bytes()), found}, leeway);
  if (difference.wrong > 0) throw Failure("wrong answer: {}", difference.describe(argument_->name));
  if (difference.typical > 0) deviation_ = std::max(deviation_, difference.largest / difference.typical);
}

}  // namespace clgauge::replay
