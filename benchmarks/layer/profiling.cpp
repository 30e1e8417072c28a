#include "layer/profiling.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>

namespace clgauge::layer {
namespace {

using intercept::query_value;
using intercept::real;
using intercept::Table;
using Properties = std::vector<cl_queue_properties>;

constexpr const char* khr_creator = "clCreateCommandQueueWithPropertiesKHR";

Table unprofiled;

// The queues whose owner did not ask for profiling, each with the list of properties that it was made with.
// An entry stays until another queue gets its address, since a released queue's events can still be asked.
class ForcedQueues {
 public:
  void note(cl_command_queue queue, std::optional<Properties> asked) {
    const std::lock_guard lock(mutex_);
    queues_.erase(queue);
    if (queue != nullptr && asked) queues_[queue] = std::move(*asked);
  }

  std::optional<Properties> find(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    const auto found = queues_.find(queue);
    return found == queues_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::mutex mutex_;
  std::map<cl_command_queue, Properties> queues_;
};
ForcedQueues& forced_queues = *new ForcedQueues;

bool needs_forcing(cl_command_queue_properties flags) {
  return (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
}

cl_command_queue create_with_flags(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                   cl_int* status) {
  cl_command_queue queue =
      unprofiled.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, status);
  forced_queues.note(queue, needs_forcing(flags) ? std::optional(Properties()) : std::nullopt);
  return queue;
}

cl_command_queue create_from_list(decltype(Table::clCreateCommandQueueWithProperties) create,
                                  cl_context context, cl_device_id device, const cl_queue_properties* list,
                                  cl_int* status) {
  Properties asked, changed;
  cl_command_queue_properties flags = 0;
  for (const auto* pair = list; pair != nullptr && pair[0] != 0; pair += 2) {
    asked.insert(asked.end(), pair, pair + 2);
    if (pair[0] == CL_QUEUE_PROPERTIES) {
      flags = pair[1];
    } else {
      changed.insert(changed.end(), pair, pair + 2);
    }
  }
  if (list != nullptr) asked.push_back(0);
  changed.insert(changed.end(), {CL_QUEUE_PROPERTIES, flags | CL_QUEUE_PROFILING_ENABLE, 0});
  cl_command_queue queue = create(context, device, needs_forcing(flags) ? changed.data() : list, status);
  forced_queues.note(queue, needs_forcing(flags) ? std::optional(asked) : std::nullopt);
  return queue;
}

cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                        const cl_queue_properties* list, cl_int* status) {
  return create_from_list(unprofiled.clCreateCommandQueueWithProperties, context, device, list, status);
}

cl_command_queue create_by_extension(cl_context context, cl_device_id device, const cl_queue_properties* list,
                                     cl_int* status) {
  auto* const platform = query_value<cl_platform_id>(real.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  void* const create = unprofiled.clGetExtensionFunctionAddressForPlatform(platform, khr_creator);
  return create_from_list(reinterpret_cast<decltype(&create_by_extension)>(create), context, device, list,
                          status);
}

void* find_creator(cl_platform_id platform, const char* name) {
  void* const function = unprofiled.clGetExtensionFunctionAddressForPlatform(platform, name);
  const bool is_creator = function != nullptr && std::string_view(name) == khr_creator;
  return is_creator ? reinterpret_cast<void*>(create_by_extension) : function;
}

cl_int describe_queue(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value,
                      size_t* size) {
  const bool would_tell = name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY;
  const auto asked = would_tell ? forced_queues.find(queue) : std::nullopt;
  if (asked && name == CL_QUEUE_PROPERTIES_ARRAY) {
    const cl_int known = unprofiled.clGetCommandQueueInfo(queue, name, 0, nullptr, size);
    if (known != CL_SUCCESS) return known;
    const size_t bytes = asked->size() * sizeof(cl_queue_properties);
    if (size != nullptr) *size = bytes;
    if (value != nullptr && room < bytes) return CL_INVALID_VALUE;
    if (value != nullptr) std::ranges::copy(*asked, static_cast<cl_queue_properties*>(value));
    return CL_SUCCESS;
  }
  const cl_int status = unprofiled.clGetCommandQueueInfo(queue, name, room, value, size);
  if (asked && status == CL_SUCCESS && value != nullptr) {
    *static_cast<cl_command_queue_properties*>(value) &= ~CL_QUEUE_PROFILING_ENABLE;
  }
  return status;
}

cl_int get_timestamp(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
  if (forced_queues.find(query_value<cl_command_queue>(real.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))) {
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  }
  return unprofiled.clGetEventProfilingInfo(event, name, room, value, size);
}

}  // namespace

void enable_profiling(Table& table) {
  unprofiled = table;
  table.clCreateCommandQueue = create_with_flags;
  table.clCreateCommandQueueWithProperties = create_with_properties;
  table.clGetExtensionFunctionAddressForPlatform = find_creator;
  table.clGetCommandQueueInfo = describe_queue;
  table.clGetEventProfilingInfo = get_timestamp;
}

}  // namespace clgauge::layer
