// Telling a memory object, a sampler or a pointer into shared memory from a number of the same size.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "layer/capture/refusal.hpp"

namespace clgauge::layer::capture {

void track_handles(Table& table);

bool is_sampler(void* value);

// Whether it points to an object of a driver, as `known` does. Any value is safe to ask about.
bool is_object(void* value, void* known);

struct SvmAllocation {
  char* start = nullptr;
  std::size_t size = 0;
  bool has_atomics = false;
};

std::optional<SvmAllocation> svm_allocation_at(const void* pointer);
bool holds_svm_pointer(std::string_view bytes);

}  // namespace clgauge::layer::capture
