#include "layer/capture/snapshot.hpp"

#include <algorithm>
#include <cstring>

#include "layer/capture/handles.hpp"
#include "layer/capture/ordering.hpp"
#include "layer/capture/owned.hpp"
#include "layer/capture/store.hpp"

namespace clgauge::layer::capture {
namespace {

// A race may take a few launches to show, but one repeat must do for a long kernel.
constexpr int max_repeats = 8;
constexpr std::uint64_t ns_for_repeats = 10'000'000;

constexpr const char* follows_pointers = "it follows pointers that are stored in shared virtual memory";

replay::SamplerSettings settings_of(cl_sampler sampler) {
  const auto setting = [&](cl_sampler_info name) {
    return query_value<cl_uint>(real.clGetSamplerInfo, sampler, name);
  };
  return {setting(CL_SAMPLER_NORMALIZED_COORDS), setting(CL_SAMPLER_ADDRESSING_MODE),
          setting(CL_SAMPLER_FILTER_MODE)};
}

bool has_program_variables(const Kernel& kernel, cl_kernel handle, cl_device_id device) {
  // Only OpenCL C 2 has them, and some drivers count constants.
  const bool may_have = std::ranges::any_of(kernel.code->units, [](const Unit& unit) {
    return unit.options.contains("-cl-std=CL2") || unit.options.contains("-cl-std=CL3");
  });
  size_t bytes = 0;
  auto* const program = query_value<cl_program>(real.clGetKernelInfo, handle, CL_KERNEL_PROGRAM);
  if (may_have)
    real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof(bytes),
                               &bytes, nullptr);
  return bytes > 0;
}

replay::Bytes as_bytes(const std::string& text) { return std::as_bytes(std::span(text)); }

}  // namespace

Snapshot::Snapshot(cl_command_queue queue, cl_kernel handle, Kernel state, Ranges launched)
    : kernel(std::move(state)),
      ranges(std::move(launched)),
      traits(traits_of(kernel)),
      device(query_value<cl_device_id>(real.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
      bindings(kernel.arguments.size()),
      handle_(handle) {
  // An older driver has no entry for the calls that we make.
  if (query_text(real.clGetDeviceInfo, device, CL_DEVICE_VERSION) < "OpenCL 1.2")
    throw Refusal("saving it takes OpenCL 1.2, which its device lacks");
  if (kernel.follows_pointers) throw Refusal("{}", follows_pointers);
  if (has_program_variables(kernel, handle, device))
    throw Refusal("its program keeps state in global variables");
  std::vector<std::optional<Region>> reached;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    reached.push_back(bind(kernel.arguments[i], bindings[i]));
    if (bindings[i].sampler.filter == CL_FILTER_LINEAR) traits.leeway.allow("relaxed_math");
  }
  gather(reached);
  std::uint64_t bytes = 0;
  for (const Memory& memory : memories) bytes += memory.region.size;
  require_room(bytes);
  auto* const context = query_value<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  queue_ = make<&Table::clCreateCommandQueue, &Table::clReleaseCommandQueue>("clCreateCommandQueue", context,
                                                                             device, 0);
}

std::optional<Region> Snapshot::bind(const RawArgument& argument, Binding& binding) const {
  using Call = RawArgument::Call;
  if (argument.call == Call::none) throw Refusal("an argument is set through an extension, such as USM");
  void* pointer = nullptr;
  if (argument.bytes.size() == sizeof(pointer)) std::memcpy(&pointer, argument.bytes.data(), sizeof(pointer));
  if (argument.call == Call::no_value || (argument.call == Call::svm_pointer && pointer == nullptr)) {
    binding.kind = Binding::Kind::no_value;
  } else if (argument.call == Call::svm_pointer) {
    const auto allocation = svm_allocation_at(pointer);
    if (!allocation) throw Refusal("it takes a pointer to memory that is not from clSVMAlloc");
    if (allocation->has_atomics) throw Refusal("it may talk to the host through atomics");
    binding.offset = static_cast<std::size_t>(static_cast<char*>(pointer) - allocation->start);
    return Region{.svm = allocation->start, .size = allocation->size};
  } else if (is_sampler(pointer)) {
    binding = {.kind = Binding::Kind::sampler, .sampler = settings_of(static_cast<cl_sampler>(pointer))};
  } else if (is_queue(pointer)) {
    throw Refusal("it launches kernels itself");
  } else if (is_object(pointer, handle_)) {
    return Region::of_object(static_cast<cl_mem>(pointer));
  } else if (holds_svm_pointer(argument.bytes)) {
    throw Refusal("{}", follows_pointers);
  }
  return std::nullopt;
}

void Snapshot::gather(const std::vector<std::optional<Region>>& reached) {
  for (std::optional<Region> region : reached) {
    if (!region) continue;
    std::erase_if(memories, [&](const Memory& other) {
      if (!region->overlaps(other.region)) return false;
      const std::size_t end =
          std::max(region->offset + region->size, other.region.offset + other.region.size);
      region->offset = std::min(region->offset, other.region.offset);
      region->size = end - region->offset;
      return true;
    });
    memories.push_back({.region = *region});
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const std::optional<Region>& region = reached[i];
    if (!region) continue;
    const auto holder =
        std::ranges::find_if(memories, [&](const Memory& memory) { return region->overlaps(memory.region); });
    Binding& binding = bindings[i];
    binding.kind = Binding::Kind::memory;
    binding.memory = static_cast<std::size_t>(holder - memories.begin());
    binding.size = region->size - binding.offset;
    binding.offset += region->offset - holder->region.offset;
  }
}

void Snapshot::read_inputs() {
  for (Memory& memory : memories) {
    memory.before = memory.region.read(queue_.get());
    if (memory.region.svm != nullptr && holds_svm_pointer(memory.before))
      throw Refusal("{}", follows_pointers);
  }
}

void Snapshot::read_outputs() {
  for (Memory& memory : memories) memory.after = memory.region.read(queue_.get());
}

void Snapshot::repeat() {
  if (traits.may_print || memories.empty()) return;
  const std::uint64_t start_ns = now_ns();
  try {
    for (int done = 0; done < max_repeats && now_ns() - start_ns < ns_for_repeats; ++done) repeat_once();
  } catch (const Refusal&) {
    real.clFinish(queue_.get());  // The device has no room for copies. The program's own launch still stands.
  }
}

void Snapshot::repeat_once() {
  auto* const program = query_value<cl_program>(real.clGetKernelInfo, handle_, CL_KERNEL_PROGRAM);
  const auto copy =
      make<&Table::clCreateKernel, &Table::clReleaseKernel>("clCreateKernel", program, kernel.name.c_str());
  std::vector<Region> twins;
  twins.reserve(memories.size());
  for (const Memory& memory : memories) twins.push_back(memory.region.twin(queue_.get(), memory.before));
  for (cl_uint i = 0; i < bindings.size(); ++i) {
    const Binding& binding = bindings[i];
    const RawArgument& raw = kernel.arguments[i];
    if (binding.kind == Binding::Kind::memory) {
      twins[binding.memory].pass(copy.get(), i, binding.offset, binding.size);
    } else {
      const void* const value = binding.kind == Binding::Kind::no_value ? nullptr : raw.bytes.data();
      require(real.clSetKernelArg(copy.get(), i, raw.size, value), "clSetKernelArg");
    }
  }
  const auto or_null = [](const std::vector<size_t>& sizes) {
    return sizes.empty() ? nullptr : sizes.data();
  };
  require(real.clEnqueueNDRangeKernel(queue_.get(), copy.get(), static_cast<cl_uint>(ranges.global.size()),
                                      or_null(ranges.offset), ranges.global.data(), or_null(ranges.local), 0,
                                      nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  for (std::size_t i = 0; i < memories.size(); ++i)
    compare(memories[i], type_of(*this, i), twins[i].read(queue_.get()));
}

void Snapshot::compare(Memory& memory, const replay::NumberType& type, const std::string& again) {
  if (memory.varies || again == memory.after) return;
  const replay::Output output = {type, memory.region.image.has_value(), as_bytes(memory.before),
                                 as_bytes(memory.after), as_bytes(again)};
  replay::Leeway leeway = traits.leeway;
  if (difference_of(output, leeway).wrong > 0) leeway.any_order = true;
  memory.varies = difference_of(output, leeway).wrong > 0;
  if (!memory.varies) traits.leeway = leeway;
  wavers = true;
}

replay::NumberType type_of(const Snapshot& snapshot, std::size_t memory) {
  const Region& region = snapshot.memories[memory].region;
  if (region.image) return region.image->number_type();
  std::optional<replay::NumberType> agreed;
  for (std::size_t i = 0; i < snapshot.bindings.size(); ++i) {
    if (snapshot.bindings[i].kind != Binding::Kind::memory || snapshot.bindings[i].memory != memory) continue;
    const replay::NumberType type = snapshot.traits.parameters[i].type.value_or(replay::byte_type);
    agreed = (agreed && agreed->name != type.name) || region.size % type.size != 0 ? replay::byte_type : type;
  }
  return agreed.value_or(replay::byte_type);
}

}  // namespace clgauge::layer::capture
