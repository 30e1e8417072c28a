// How far the run has come, as one line on standard error if that is a terminal.
#pragma once

#include <cstddef>

#include "measure/rows.hpp"
#include "support/stopwatch.hpp"

namespace clgauge {

// It draws only between rows, so that the terminal takes no time from a trial.
class Countdown {
 public:
  explicit Countdown(std::size_t total) : total_(total) {}
  ~Countdown() { hide(); }
  Countdown(const Countdown&) = delete;
  Countdown& operator=(const Countdown&) = delete;

  void show(const Row& row);
  void hide();
  void advance() { ++done_; }

 private:
  std::size_t total_, done_ = 0, shown_width_ = 0;
  Stopwatch elapsed_;
};

}  // namespace clgauge
