// Results as a table for people, within a given width.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "measure/peaks.hpp"
#include "support/json.hpp"

namespace clgauge {

// The device and its driver.
std::string heading(const Json& context, std::size_t width);

class Table {
 public:
  Table(const Json& context, bool has_aggregates, std::size_t width, bool colored);

  [[nodiscard]] std::string header() const;
  void set_peaks(std::map<std::string, Peak> peaks) { peaks_ = std::move(peaks); }
  std::string line(const Json& entry);

  // The tally of the lines so far, and what their notes mean.
  [[nodiscard]] std::string footer() const;

 private:
  [[nodiscard]] std::string columns(const std::vector<std::string>& cells) const;
  [[nodiscard]] std::string problem(const std::string& name, bool failed, const std::string& message) const;
  std::string notes(const Json& entry, std::size_t room);

  std::size_t width_, name_width_ = 0, rows_;
  bool colored_;
  std::size_t failed_ = 0, skipped_ = 0;
  bool any_warm_ = false, any_scaled_ = false;
  std::string timer_fault_;
  std::map<std::string, Peak> peaks_;
  std::map<std::string, double> first_shared_peak_;  // lines are printed while a peak can still rise
};

}  // namespace clgauge
