// The faults are hooks in the real driver's table; benchmarks/layer/intercept/ puts them there.
#pragma once

#include <unistd.h>

#include <csignal>
#include <mutex>

#include "layer/intercept/dispatch.hpp"

namespace fault_driver {

using namespace clgauge::intercept;

// `bench` takes the library that holds this entry for the driver.
cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* value,
                         size_t* size);

// Of what launches and waits keep track of, since several threads may make those calls at once.
inline std::recursive_mutex bookkeeping;

bool discards_printf();

// Answers a query with this text.
cl_int answer(const std::string& text, size_t room, void* value, size_t* size);

void hook_clutter(Table& table);
void hook_identity(Table& table);
void hook_launches(Table& table);
void hook_limits(Table& table);
void hook_paths(Table& table);
void hook_printing(Table& table);
void hook_programs(Table& table);
void hook_slowdown(Table& table);
void hook_transfers(Table& table);

inline void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // A driver's compiler may have installed a handler that returns.
  std::raise(SIGSEGV);
}

[[noreturn]] inline void hang() {
  while (true) {
    pause();
  }
}

}  // namespace fault_driver
