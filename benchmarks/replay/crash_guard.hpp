// Some drivers crash on a binary that is damaged or not their own, where they should refuse it.
#pragma once

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace clgauge::replay {

// While it lives, a crash ends the process as a UsageError with this message would.
class CrashGuard {
 public:
  explicit CrashGuard(const std::string& message) {
    line = "bench: " + message + "\n";
    for (auto& [signal, previous] : handlers_) previous = std::signal(signal, report);
  }

  ~CrashGuard() {
    for (const auto& [signal, previous] : handlers_) std::signal(signal, previous);
  }

  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

 private:
  static void report(int /*signal*/) {
    std::fputs(line.c_str(), stderr);  // unbuffered, so it allocates nothing
    std::_Exit(2);
  }

  static inline std::string line;
  std::array<std::pair<int, void (*)(int)>, 2> handlers_ = {{{SIGSEGV, nullptr}, {SIGABRT, nullptr}}};
};

}  // namespace clgauge::replay
