// The best rate seen for each resource of the device: what "93% of peak" is a share of.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "measure/measurement.hpp"
#include "measure/rows.hpp"

namespace clgauge {

struct Peak {
  double rate = 0;
  std::string unit, row;
};

class Peaks {
 public:
  // Of `candidates`, the peak rows may be measured although the user did not select them.
  explicit Peaks(std::vector<Row> candidates) : candidates_(std::move(candidates)) {}

  // The row's rate in its resource's unit; 0 if it names no resource, or its data may come from a cache.
  static double rate(const Row& row, const Outcome& outcome);

  void learn(const Row& row, const Outcome& outcome);

  // The candidates for this resource's peak that have not been measured.
  [[nodiscard]] std::vector<const Row*> unmeasured(const std::string& resource) const;

  // Any row can raise a peak. A resource has one only once a row that was made to reach it has run.
  [[nodiscard]] std::map<std::string, Peak> by_resource() const;

 private:
  std::vector<Row> candidates_;
  std::set<std::string> measured_rows_, reached_resources_;
  std::map<std::string, Peak> best_;
};

}  // namespace clgauge
