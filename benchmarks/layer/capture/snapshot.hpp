// One launch of the program's, with its memory before and after.
#pragma once

#include "layer/capture/region.hpp"
#include "layer/capture/traits.hpp"

namespace clgauge::layer::capture {

struct Ranges {
  std::vector<size_t> offset, global, local;  // the first and the last may be empty
};

// Arguments that overlap share one.
struct Memory {
  Region region;
  std::string before, after;
  bool varies = false;  // by more than rounding or order
};

struct Binding {
  enum class Kind { value, no_value, sampler, memory };

  Kind kind = Kind::value;
  replay::SamplerSettings sampler;
  std::size_t memory = 0;            // its place among the snapshot's
  std::size_t offset = 0, size = 0;  // within that
};

// All of these throw Refusal.
class Snapshot {
 public:
  // Works out what the arguments are, and touches none.
  Snapshot(cl_command_queue queue, cl_kernel handle, Kernel state, Ranges launched);

  // When all is ready for the launch, and when it has ended.
  void read_inputs();
  void read_outputs();

  // Launches it again on copies of its inputs, to see whether it varies by itself.
  void repeat();

  Kernel kernel;
  Ranges ranges;
  Traits traits;
  cl_device_id device;
  std::vector<Binding> bindings;  // for each argument
  std::vector<Memory> memories;
  bool wavers = false;  // it gave other bits, though within its leeway

 private:
  std::optional<Region> bind(const RawArgument& argument, Binding& binding) const;
  void gather(const std::vector<std::optional<Region>>& reached);
  void repeat_once();
  void compare(Memory& memory, const replay::NumberType& type, const std::string& again);

  cl_kernel handle_;
  std::shared_ptr<_cl_command_queue> queue_;  // our own, where nothing of the program's is in the way
};

// As which a workload file holds this memory.
replay::NumberType type_of(const Snapshot& snapshot, std::size_t memory);

}  // namespace clgauge::layer::capture
