// A generated kernel on the device, and what can go wrong with it there.
#pragma once

#include <optional>

#include "families/compiler/tree.hpp"
#include "opencl/launch.hpp"

namespace clgauge::compiler {

// A kernel, and the source of the program that it was built in.
struct Subject {
  Kernel kernel;
  std::string program;
};

struct Fault {
  enum class Kind { failed_build, failed_call, wrong_answer };

  Subject subject;
  Kind kind = Kind::wrong_answer;
  std::string text;
};

class LoadedKernel {
 public:
  // For about this many work-items. Throws Unsupported if the device cannot run so large a group.
  LoadedKernel(const Device& device, const cl::Program& program, Subject subject, std::uint64_t work_items);

  [[nodiscard]] const Launch& launch() const { return launch_; }
  void poison() const { output_.poison(); }

  // In the output as it is now.
  [[nodiscard]] std::optional<Fault> wrong_answer() const;

 private:
  cl::CommandQueue queue_;
  Subject subject_;
  std::vector<Bits> expected_;
  Array<cl_uint> input_;
  Array<cl_ulong> output_;
  Launch launch_;
};

// Each kernel that fits the device is either loaded and right, or has a fault.
struct FirstRun {
  std::vector<LoadedKernel> loaded;
  std::vector<Fault> faults;
};

// Builds the kernels as one program, and runs and checks them one by one.
FirstRun build_and_run(const Device& device, const std::vector<Kernel>& kernels, std::uint64_t work_items);

}  // namespace clgauge::compiler
