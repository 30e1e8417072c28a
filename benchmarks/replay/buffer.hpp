// A buffer argument on the device.
#pragma once

#include <string>

#include "opencl/array.hpp"
#include "replay/plan.hpp"

namespace clgauge::replay {

class Buffer : public RawArray {
 public:
  Buffer(const Device& device, const Argument& argument);

  // Before a checked trial: spoils a buffer that is output only.
  void poison_output() const;

  // Before every trial: undoes an update in place, so that each does the same work on the same input.
  void restore() const;

  // After a launch. Throws Failure unless it holds what is expected; if nothing is, gives its digest.
  std::string check(const Tolerance& tolerance);

  // Whether the kernel is known to write it, and nothing says what it should hold.
  [[nodiscard]] bool is_unchecked_output() const {
    return !argument_->expected && (!argument_->initial || initial_copy_() != nullptr);
  }

 private:
  [[nodiscard]] std::string digest() const;
  void expect(const Content& expected, const Tolerance& tolerance) const;

  const Argument* argument_;
  std::string initial_digest_;
  cl::Buffer initial_copy_;  // once the kernel has been seen to change its input
};

}  // namespace clgauge::replay
