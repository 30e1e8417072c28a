#include "layer/capture/handles.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstring>
#include <map>
#include <variant>

#include "layer/capture/registry.hpp"

namespace clgauge::layer::capture {
namespace {

using Samplers = Registry<cl_sampler, std::monostate, &Table::clRetainSampler, &Table::clReleaseSampler>;
using Allocations = std::map<const void*, SvmAllocation>;

std::mutex& svm_mutex = *new std::mutex;
Allocations& svm_allocations = *new Allocations;

template <auto Entry, class... Arguments>
cl_sampler create_sampler(Arguments... arguments) {
  return Samplers::add((real.*Entry)(arguments...));
}

void* allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  void* const start = real.clSVMAlloc(context, flags, size, alignment);
  const std::lock_guard lock(svm_mutex);
  if (start != nullptr)
    svm_allocations[start] = {static_cast<char*>(start), size, (flags & CL_MEM_SVM_ATOMICS) != 0};
  return start;
}

void forget_svm(const void* start) {
  const std::lock_guard lock(svm_mutex);
  svm_allocations.erase(start);
}

void free_svm(cl_context context, void* start) {
  forget_svm(start);
  real.clSVMFree(context, start);
}

template <class... Rest>
cl_int free_svm_later(cl_command_queue queue, cl_uint count, void** starts, Rest... rest) {
  for (cl_uint i = 0; starts != nullptr && i < count; ++i) forget_svm(starts[i]);
  return real.clEnqueueSVMFree(queue, count, starts, rest...);
}

const SvmAllocation* find_allocation(const void* pointer) {
  auto after = svm_allocations.upper_bound(pointer);
  if (after == svm_allocations.begin()) return nullptr;
  const SvmAllocation& allocation = (--after)->second;
  return pointer < allocation.start + allocation.size ? &allocation : nullptr;
}

// The pointer at this address, or null. The system reads it, and refuses where we would crash.
char* peek(const void* address) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw Refusal("the program has no file descriptors to spare");
  char* value = nullptr;
  const bool is_read =
      write(ends[1], address, sizeof(value)) == sizeof(value) && read(ends[0], &value, sizeof(value)) > 0;
  close(ends[0]);
  close(ends[1]);
  return is_read ? value : nullptr;
}

}  // namespace

void track_handles(Table& table) {
  Samplers::hook(table);
  table.clCreateSampler = create_sampler<&Table::clCreateSampler>;
  table.clCreateSamplerWithProperties = create_sampler<&Table::clCreateSamplerWithProperties>;
  table.clSVMAlloc = allocate_svm;
  table.clSVMFree = free_svm;
  table.clEnqueueSVMFree = free_svm_later;
}

bool is_sampler(void* value) { return Samplers::find(static_cast<cl_sampler>(value)).has_value(); }

// Each starts with the address of a table that has our hooks. So those from vendors' extensions count too.
bool is_object(void* value, void* known) {
  const char* const table = value != nullptr ? peek(value) : nullptr;
  constexpr std::size_t entry = offsetof(Table, clGetMemObjectInfo);
  return table != nullptr && peek(table + entry) == peek(peek(known) + entry);
}

std::optional<SvmAllocation> svm_allocation_at(const void* pointer) {
  const std::lock_guard lock(svm_mutex);
  const SvmAllocation* const allocation = find_allocation(pointer);
  return allocation != nullptr ? std::optional(*allocation) : std::nullopt;
}

bool holds_svm_pointer(std::string_view bytes) {
  const std::lock_guard lock(svm_mutex);
  for (std::size_t at = 0; !svm_allocations.empty() && at + sizeof(void*) <= bytes.size();
       at += sizeof(void*)) {
    const void* value = nullptr;
    std::memcpy(&value, &bytes[at], sizeof(value));
    if (find_allocation(value) != nullptr) return true;
  }
  return false;
}

}  // namespace clgauge::layer::capture
