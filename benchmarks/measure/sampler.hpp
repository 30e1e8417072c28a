// A row's trials in turns: which are timed, which are checked, and the canaries beside them.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "measure/measurement.hpp"
#include "measure/stopping.hpp"
#include "platform/process.hpp"

namespace clgauge {

class Trials {
 public:
  virtual ~Trials() = default;

  // In nanoseconds for each of the `batch` submissions.
  virtual double run(unsigned batch) = 0;

  // A checked trial runs between these two.
  virtual void poison() = 0;
  virtual void check() = 0;

  // Of the last checked trial's timed part alone, since it may do far more around that than other trials do.
  [[nodiscard]] virtual double checked_processor_ns() const = 0;
};

// Call warm_up(), then take_turn() as often as you like and with any pauses, then finish().
class Sampler {
 public:
  Sampler(Trials& trials, const Budget& budget, unsigned batch);

  void warm_up();
  Turn take_turn();
  Measurement finish();

  // Turns until the budget is spent. With `visits_cores`, short trials spend a part of it on the other cores.
  void take_all_turns(bool visits_cores);

  [[nodiscard]] const Stopping& stopping() const { return stopping_; }

  // Whether one trial outlasts the budget. It has then warmed up all that a trial can, and none is thrown
  // away.
  [[nodiscard]] bool has_dear_trials() const;

 private:
  void run_until_settled();
  [[nodiscard]] bool has_short_trials() const;
  void time_checked_trial();
  void visit_next_core();
  double run_between_canaries(double seconds, std::vector<double>& times);
  void forget_turns();
  void with_check(const std::function<void()>& trial);
  void check_untimed();
  [[nodiscard]] bool can_afford_check() const;

  Trials& trials_;
  Budget budget_;
  Stopping stopping_;
  unsigned batch_;

  std::vector<double> times_;
  std::vector<Turn> turns_;
  double processor_ns_ = 0;
  os::MemoryInUse memory_at_start_;

  double trial_seconds_ = std::numeric_limits<double>::infinity();  // in the quickest turn
  double last_turn_seconds_ = 0, last_check_seconds_ = 0;
  double seconds_for_checks_ = 0;  // saved up by the turns
  bool ends_checked_ = false;
};

}  // namespace clgauge
