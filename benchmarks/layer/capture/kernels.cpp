#include "layer/capture/kernels.hpp"

#include "layer/capture/capture.hpp"
#include "support/hash.hpp"

namespace clgauge::layer::capture {
namespace {

using Call = RawArgument::Call;

cl_kernel note_kernel(cl_kernel handle, cl_program program) {
  if (handle == nullptr) return nullptr;
  Kernel kernel = {.code = code_of(program), .name = intercept::name_of(handle)};
  Hash hash;
  for (const Unit& unit : kernel.code->units) hash.add(unit.file).add(unit.options);
  kernel.key = hash.add(kernel.name).hex();
  kernel.arguments.resize(query_value<cl_uint>(real.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
  kernel.launches = &tally("kernel", kernel.key + " " + kernel.name);
  Tally& state = tally("capture", kernel.key);
  kernel.saved_items = &state.ns;
  kernel.postponed = &state.sampled;
  return Kernels::add(handle, std::move(kernel));
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  return note_kernel(real.clCreateKernel(program, name, status), program);
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  const cl_int status = real.clCreateKernelsInProgram(program, room, kernels, &made);
  if (status != CL_SUCCESS) return status;
  for (cl_uint i = 0; kernels != nullptr && i < made; ++i) note_kernel(kernels[i], program);
  if (count != nullptr) *count = made;
  return status;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* status) {
  cl_kernel clone = real.clCloneKernel(original, status);
  const std::optional<Kernel> known = Kernels::find(original);
  return known ? Kernels::add(clone, *known) : clone;
}

cl_int note_argument(cl_int status, cl_kernel handle, cl_uint index, Call call, size_t size,
                     const void* value) {
  if (status != CL_SUCCESS) return status;
  Kernels::with(handle, [&](Kernel& kernel) {
    if (index >= kernel.arguments.size()) return;
    RawArgument& argument = kernel.arguments[index];
    argument.call = call;
    argument.size = size;
    argument.bytes.assign(static_cast<const char*>(value), value != nullptr ? size : 0);
  });
  return status;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return note_argument(real.clSetKernelArg(kernel, index, size, value), kernel, index,
                       value != nullptr ? Call::value : Call::no_value, size, value);
}

cl_int set_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return note_argument(real.clSetKernelArgSVMPointer(kernel, index, pointer), kernel, index,
                       Call::svm_pointer, sizeof(pointer), &pointer);
}

cl_int set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    Kernels::with(handle, [&](Kernel& kernel) { kernel.follows_pointers = size > 0; });
  }
  return real.clSetKernelExecInfo(handle, name, size, value);
}

}  // namespace

void track_kernels(Table& table) {
  Kernels::hook(table);
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_pointer;
  table.clSetKernelExecInfo = set_execution_info;
}

Tally& launches_of(cl_kernel kernel) {
  Tally* launches = nullptr;
  Kernels::with(kernel, [&](const Kernel& known) { launches = known.launches; });
  return launches != nullptr ? *launches : tally("kernel", "unseen " + intercept::name_of(kernel));
}

}  // namespace clgauge::layer::capture
