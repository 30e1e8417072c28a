// The steadiest fine clock that the system has.
#pragma once

#include <chrono>

namespace clgauge::os {

#ifdef _WIN32
// Windows' own moves in steps of 100 ns, which is a tenth of a quick call.
struct Clock {
  using time_point = std::chrono::time_point<Clock, std::chrono::nanoseconds>;
  static time_point now();
};
#else
using Clock = std::chrono::steady_clock;
#endif

}  // namespace clgauge::os
