#include "frontend/countdown.hpp"

#include <fmt/format.h>

#include <cmath>

#include "platform/os.hpp"
#include "support/text.hpp"

namespace clgauge {

void Countdown::show(const Row& row) {
  const auto width = os::terminal_width(stderr);
  if (!width) return;
  std::string line = fmt::format("{}/{}", done_ + 1, total_);
  // The first rows alone, which also start the device, say little of the rest.
  if (done_ >= 3) {
    const long seconds = std::lround(
        std::ceil(elapsed_.seconds() * static_cast<double>(total_ - done_) / static_cast<double>(done_)));
    line += fmt::format(", about {}:{:02} left", seconds / 60, seconds % 60);
  }
  line = fmt::format("{:.{}}", fmt::format("{}: {}/{}", line, row.family->name(), row.variant->name),
                     *width - 1);
  shown_width_ = line.size();
  // The cursor goes back, so that whatever a driver or a pipe prints meanwhile replaces the line.
  std::fputs((printable(line) + "\r").c_str(), stderr);
}

void Countdown::hide() {
  if (shown_width_ != 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(shown_width_), "");
  shown_width_ = 0;
}

}  // namespace clgauge
