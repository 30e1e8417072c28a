// What earlier work has left in the driver.
#include "clutter.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace fault_driver {
namespace {

// Both hold a reference to their keys, so that no later object gets the same address.
std::map<cl_context, int> queues_made;
std::set<cl_program> launched_programs;

template <auto Entry, class... Arguments>
cl_command_queue create_queue(cl_context context, Arguments... arguments) {
  if (settings.fault == Fault::clutter && ++queues_made[context] == 1) {
    real.clRetainContext(context);
  }
  return (real.*Entry)(context, arguments...);
}

cl_program program_of(cl_kernel kernel) {
  return query_value<cl_program>(real.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
}

bool is_loaded(cl_program program) {
  return query_value<cl_uint>(real.clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) > 1;
}

}  // namespace

void note_program_of(cl_kernel kernel) {
  if (settings.fault == Fault::clutter && launched_programs.insert(program_of(kernel)).second) {
    real.clRetainProgram(program_of(kernel));
  }
}

bool is_cluttered(cl_kernel kernel) {
  auto* const context = query_value<cl_context>(real.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT);
  return queues_made[context] > 2 || std::ranges::count_if(launched_programs, is_loaded) > 1;
}

void hook_clutter(Table& table) {
  table.clCreateCommandQueue = create_queue<&Table::clCreateCommandQueue>;
  table.clCreateCommandQueueWithProperties = create_queue<&Table::clCreateCommandQueueWithProperties>;
}

}  // namespace fault_driver
