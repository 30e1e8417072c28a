// The faults of a kernel launch.
#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "clutter.hpp"
#include "dispatch.hpp"
#include "settings.hpp"
#include "slowdown.hpp"
#include "waste.hpp"

namespace fault_driver {
namespace {

// Kept only for `corrupt`. An argument is known to be a buffer by its value alone.
std::set<cl_mem> writable_buffers;
std::map<cl_kernel, std::map<cl_uint, cl_mem>> buffer_arguments;

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (size > settings.max_allocation) {
    if (status != nullptr) {
      *status = CL_INVALID_BUFFER_SIZE;
    }
    return nullptr;
  }
  cl_mem buffer = real.clCreateBuffer(context, flags, size, host, status);
  writable_buffers.erase(buffer);
  if (settings.fault == Fault::corrupt && buffer != nullptr && (flags & CL_MEM_READ_ONLY) == 0) {
    writable_buffers.insert(buffer);
  }
  return buffer;
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = real.clCreateKernel(program, name, status);
  buffer_arguments.erase(kernel);  // those of a released kernel at the same address
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  if (settings.fault == Fault::corrupt) {
    const bool may_be_buffer = size == sizeof(cl_mem) && value != nullptr;
    buffer_arguments[kernel][index] = may_be_buffer ? *static_cast<const cl_mem*>(value) : nullptr;
  }
  return real.clSetKernelArg(kernel, index, size, value);
}

void corrupt_outputs(cl_command_queue queue, cl_kernel kernel) {
  constexpr cl_uchar rubbish = 0x5a;
  const auto arguments = query_value<cl_uint>(real.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint index = 0; index < arguments; ++index) {
    cl_mem buffer = buffer_arguments[kernel][index];
    // An image may lie at a released buffer's address.
    if (writable_buffers.contains(buffer) &&
        query_value<cl_mem_object_type>(real.clGetMemObjectInfo, buffer, CL_MEM_TYPE) ==
            CL_MEM_OBJECT_BUFFER) {
      const auto size = query_value<size_t>(real.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
      real.clEnqueueFillBuffer(queue, buffer, &rubbish, 1, 0, std::min(size, sizeof(cl_double)), 0, nullptr,
                               nullptr);
    }
  }
}

Fault fault_of_next_launch(cl_kernel kernel) {
  static std::uint64_t launches = 0;
  if (!settings.kernel.empty() && !settings.selects(name_of(kernel))) {
    return Fault::none;
  }
  if (discards_printf() && name_of(kernel).starts_with("print")) {
    return Fault::skip;
  }
  ++launches;
  const bool hit = launches > settings.after && launches <= settings.first && launches % settings.every == 0;
  return hit ? settings.fault : Fault::none;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
              cl_event* event) {
  if (local != nullptr &&
      std::accumulate(local, local + dimensions, size_t{1}, std::multiplies{}) > settings.group_limit) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  const std::lock_guard lock(bookkeeping);
  note_program_of(kernel);
  const Fault fault = fault_of_next_launch(kernel);
  if (fault == Fault::clutter && is_cluttered(kernel)) {
    return CL_OUT_OF_RESOURCES;
  }
  if (fault == Fault::crash) {
    crash();
  } else if (fault == Fault::hang) {
    hang();
  } else if (fault == Fault::delay) {
    start_delay(kernel);
  } else if (fault == Fault::scale_timer && !settings.kernel.empty()) {
    scale_timer_of_batch();
  } else if (fault == Fault::leak) {
    leak_memory();
  } else if (fault == Fault::more_instructions) {
    waste_instructions();
  }
  const cl_int status = fault == Fault::skip
                            ? real.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event)
                            : real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                          waits, wait_list, event);
  if (status == CL_SUCCESS) {
    note_command(event, fault != Fault::none);
    if (fault == Fault::corrupt) {
      corrupt_outputs(queue, kernel);
    }
  }
  return status;
}

}  // namespace

void hook_launches(Table& table) {
  table.clCreateBuffer = create_buffer;
  table.clCreateKernel = create_kernel;
  table.clSetKernelArg = set_argument;
  table.clEnqueueNDRangeKernel = launch;
}

}  // namespace fault_driver
