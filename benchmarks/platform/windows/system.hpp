// Windows' own interface. bench.manifest makes its narrow text UTF-8, in arguments and paths too.
#pragma once

#include <windows.h>

#include <bit>
#include <string>

namespace clgauge::os {

// Null if the library is not loaded, or lacks the function.
template <typename Function>
Function* function_in(const char* library, const char* name) {
  const HMODULE module = GetModuleHandleA(library);
  return module != nullptr ? std::bit_cast<Function*>(GetProcAddress(module, name)) : nullptr;
}

// Empty on Windows itself.
inline std::string wine_version() {
  const auto version = function_in<const char*()>("ntdll.dll", "wine_get_version");
  return version != nullptr ? version() : "";
}

// Empty if there is none. Of a list, the first.
std::string registry_text(HKEY key, const char* subkey, const char* name);

// The system's words for GetLastError().
std::string last_error();

// Of the processor's time stamp counter.
double nanoseconds_per_cycle();

}  // namespace clgauge::os
