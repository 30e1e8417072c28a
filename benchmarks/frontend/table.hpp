// Results as a table for people, within a given width.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "measure/peaks.hpp"
#include "support/json.hpp"

namespace clgauge {

class Table {
 public:
  Table(const Json& context, bool has_aggregates, std::size_t width, bool colored);

  void set_peaks(std::map<std::string, Peak> peaks) { peaks_ = std::move(peaks); }
  std::string lines(const Json& entry);

  // The tally of the lines so far, and what their notes mean.
  [[nodiscard]] std::string footer() const;

 private:
  std::string header_for(const std::string& name);
  std::string line(const Json& entry);
  [[nodiscard]] std::string columns(const std::vector<std::string>& cells) const;
  [[nodiscard]] std::string problem(const std::string& name, bool failed, const std::string& message) const;
  std::string notes(const Json& entry);

  std::size_t width_, name_width_ = 0, rows_;
  bool colored_;
  std::size_t failed_ = 0, skipped_ = 0;
  std::map<std::string, std::size_t> name_widths_;  // by family
  std::set<std::string> qualifiers_;
  std::string family_, timer_fault_;
  std::map<std::string, Peak> peaks_;
  std::map<std::string, double> first_shared_peak_;  // lines are printed while a peak can still rise
};

}  // namespace clgauge
