// Launches that are recorded once in a command buffer, and then replayed.
#include <array>

#include "families/launch.hpp"
#include "opencl/device_query.hpp"
#include "opencl/extension_call.hpp"

namespace clgauge::launch {
namespace {

constexpr const char* extension = "cl_khr_command_buffer";

// The calls that record transfers changed their parameters while the extension was provisional. Those used
// here are the same from 0.9.0 to 1.0, but of another version nothing is known, and a wrong guess would
// crash.
void require_known_version(const DeviceInfo& device) {
  device.require(extension);
  const auto listed = query_array<cl_name_version>(device.handle, CL_DEVICE_EXTENSIONS_WITH_VERSION);
  const bool is_known = std::ranges::any_of(listed, [](const cl_name_version& entry) {
    return std::string_view(entry.name) == extension && entry.version >= CL_MAKE_VERSION(0, 9, 0) &&
           entry.version < CL_MAKE_VERSION(2, 0, 0);
  });
  if (!is_known) throw Unsupported("the driver's {} is not of a version from 0.9 to 1.x", extension);
}

// PoCL lets clFinish return a moment before a command buffer stops being pending, and now and then refuses to
// enqueue it again. So we ask to enqueue it while it is pending, where a driver offers that.
std::array<cl_ulong, 3> properties_for(const DeviceInfo& device) {
  constexpr cl_device_info capabilities_query = 0x12A9;
  constexpr cl_ulong can_be_used_simultaneously = 1 << 2, flags = 0x1293, simultaneous_use = 1 << 0;
  cl_ulong capabilities = 0;
  device.handle.getInfo(capabilities_query, &capabilities);
  return {flags, (capabilities & can_be_used_simultaneously) != 0 ? simultaneous_use : 0, 0};
}

class CommandBuffer {
 public:
  CommandBuffer(const DeviceInfo& device, const cl::CommandQueue& queue, const Launch& launch,
                std::size_t times)
      : enqueue_(device, extension, "clEnqueueCommandBufferKHR") {
    const ExtensionCall<void*(cl_uint, const cl_command_queue*, const cl_ulong*, cl_int*)> create(
        device, extension, "clCreateCommandBufferKHR");
    const ExtensionCall<cl_int(void*)> release(device, extension, "clReleaseCommandBufferKHR");
    const ExtensionCall<cl_int(void*)> finalize(device, extension, "clFinalizeCommandBufferKHR");
    const ExtensionCall<cl_int(void*, cl_command_queue, const cl_ulong*, cl_kernel, cl_uint,
                               const std::size_t*, const std::size_t*, const std::size_t*, cl_uint,
                               const cl_uint*, cl_uint*, void*)>
        record(device, extension, "clCommandNDRangeKernelKHR");

    handle_.reset(create.create(1U, &queue(), properties_for(device).data()),
                  [release](void* handle) { release.unchecked(handle); });
    cl_uint previous = 0;  // sync point, without which a driver may reorder the launches
    for (std::size_t i = 0; i < times; ++i) {
      cl_uint own = 0;
      record(handle_.get(), nullptr, nullptr, launch.kernel(),
             static_cast<cl_uint>(launch.global.dimensions()), nullptr, launch.global, launch.local,
             i == 0 ? 0 : 1, i == 0 ? nullptr : &previous, &own, nullptr);
      previous = own;
    }
    finalize(handle_.get());
  }

  void enqueue() const { enqueue_(0, nullptr, handle_.get(), 0, nullptr, nullptr); }

 private:
  ExtensionCall<cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*)> enqueue_;
  std::shared_ptr<void> handle_;
};

class Replay : public KernelWorkload<cl_uint> {
  static constexpr std::size_t launches = 100;

  void prepare() override {
    require_known_version(info());
    constexpr cl_device_info required_queue_properties = 0x12AA;
    cl_command_queue_properties required = 0;
    info().handle.getInfo(required_queue_properties, &required);
    queue_ = required == 0 ? queue() : device().extra_queue(required);

    declare({.items = launches, .item_unit = "launch"});
    output_ = Array<cl_uint>(device(), work_items);
    output_.poison();
    launch_ = over_4x4(with_arguments(device().kernel("launch.cl", "tally"), output_));
    recording_.emplace(info(), queue_, launch_, launches);
  }

  void submit() override { recording_->enqueue(); }
  void wait() override { finish(queue_); }

  // The tally starts from poison, which is -1.
  void check() override {
    output_.expect([](std::uint64_t) { return launches - 1; });
  }

  cl::CommandQueue queue_;
  std::optional<CommandBuffer> recording_;
};

void add_recorded_rows(Family& family) {
  family.add<Replay>("command_buffer", "Enqueue a command buffer of 100 launches, and finish.");
}

const Registration recorded_rows("launch", 0, {}, add_recorded_rows);

}  // namespace
}  // namespace clgauge::launch
