// Tiny loops that use no driver, and so show what the host was doing at that moment.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace clgauge {

// chain    dependent multiplications, which follow the core's clock alone
// width    independent additions, which also slow when the core's other hardware thread is busy
// library  formatting numbers: branches and calls, as in a driver
// memory   dependent loads from main memory
constexpr std::array canary_names = {"chain", "width", "library", "memory"};

// In nanoseconds.
using Canaries = std::array<double, canary_names.size()>;

// Canaries compare only within one revision, since another compiler makes other loops of them.
std::string canary_revision();

// The geometric mean of several readings. One takes about 25 us, touches 32 lines of data, and is safe in a
// signal handler.
class CanaryReadings {
 public:
  void read();
  [[nodiscard]] Canaries mean() const;

 private:
  Canaries log_sums_{};
  std::size_t count_ = 0;
};

}  // namespace clgauge
