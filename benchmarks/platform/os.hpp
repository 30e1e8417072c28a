// The machine, its libraries and its terminal. A port supplies another folder like linux/.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clgauge::os {

struct Machine {
  std::string name, kernel, boot_id, processor;
  std::uint64_t memory_bytes = 0;
};
const Machine& machine();

// `fallback` if the variable is unset or empty.
std::string environment(const char* name, const std::string& fallback = "");
void set_environment(const char* name, const std::string& value);

// The libraries that the system or the environment registers as OpenCL drivers, whether or not they load.
std::vector<std::string> registered_drivers();

// Throws std::runtime_error with the system's reason.
void* load_symbol(const std::string& library, const char* symbol);

// From any library that the program was linked to or preloads; null if none has it.
void* loaded_symbol(const char* symbol);

// The loaded library that holds this code, or an empty path.
std::filesystem::path library_holding(const void* code);

// In columns, if the stream is a terminal.
std::optional<std::size_t> terminal_width(std::FILE* stream);

// While it lives, whatever the process writes to standard output is kept here instead.
class CapturedOutput {
 public:
  CapturedOutput();
  ~CapturedOutput();
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;

  // What was written since the last call.
  std::string take();

 private:
  std::FILE* file_;
  int original_ = -1;
};

}  // namespace clgauge::os
