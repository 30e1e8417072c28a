// The program's kernel objects, and the arguments that each holds.
#pragma once

#include "layer/capture/programs.hpp"
#include "layer/capture/registry.hpp"
#include "layer/tallies.hpp"

namespace clgauge::layer::capture {

// As the program passed it. What it is gets worked out only for a launch that is saved.
struct RawArgument {
  enum class Call { none, value, no_value, svm_pointer };

  Call call = Call::none;
  std::size_t size = 0;
  std::string bytes;
};

struct Kernel {
  std::shared_ptr<const Code> code;
  std::string name;
  std::string key;  // a hash of its code, options and name: kernels are distinct by this
  std::vector<RawArgument> arguments;
  bool follows_pointers = false;  // into shared memory that is no argument

  // Shared with all kernels of this key, in all processes.
  Tally* launches = nullptr;
  std::atomic<std::uint64_t>* saved_items = nullptr;  // the work-items of the launch that was taken
  std::atomic<std::uint64_t>* postponed = nullptr;
};

using Kernels = Registry<cl_kernel, Kernel, &Table::clRetainKernel, &Table::clReleaseKernel>;

void track_kernels(Table& table);

}  // namespace clgauge::layer::capture
