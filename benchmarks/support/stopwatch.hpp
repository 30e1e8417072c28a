// The wall clock.
#pragma once

#include <chrono>

#include "platform/clock.hpp"

namespace clgauge {

class Stopwatch {
 public:
  [[nodiscard]] double nanoseconds() const {
    return std::chrono::duration<double, std::nano>(os::Clock::now() - start_).count();
  }
  [[nodiscard]] double seconds() const { return nanoseconds() * 1e-9; }

 private:
  os::Clock::time_point start_ = os::Clock::now();
};

}  // namespace clgauge
