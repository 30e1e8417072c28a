// The memory of one argument on the device.
#pragma once

#include <string>

#include "opencl/array.hpp"
#include "replay/difference.hpp"
#include "replay/mirror.hpp"

namespace clgauge::replay {

class Buffer : public RawArray {
 public:
  Buffer(const Device& device, const Argument& argument);

  // With its mirror, and the copy from which it is restored. 0 for an argument that has no memory of its own.
  static std::uint64_t device_bytes_for(const Argument& argument);

  // Gives the kernel all of it, or the part that `view` says.
  void pass(cl::Kernel& kernel, cl_uint index, const View& view);

  // Before a checked trial: spoils a buffer that is output only.
  void poison_output() const;

  // Before every trial: undoes an update in place, so that each does the same work on the same input.
  void restore() const;

  // After a launch. Throws Failure unless it holds what is expected; if nothing is, gives its digest.
  std::string check(const Leeway& leeway);

  // Whether the kernel is known to write it, and nothing says what it should hold.
  [[nodiscard]] bool is_unchecked_output() const {
    return !argument_->expected && (!argument_->initial || initial_copy_() != nullptr);
  }

  // The largest difference that was allowed, as a share of a typical value.
  [[nodiscard]] double deviation() const { return deviation_; }

 private:
  [[nodiscard]] std::string digest() const;
  void fill(const Content& content) const;
  void expect(const Content& expected, const Leeway& leeway);

  const Argument* argument_;
  std::unique_ptr<Mirror> mirror_;
  std::map<cl_uint, cl::Buffer> parts_;  // by the parameter that takes each
  std::string initial_digest_, right_digest_;
  cl::Buffer initial_copy_;  // once the kernel has been seen to change its input
  double deviation_ = 0;
};

}  // namespace clgauge::replay
