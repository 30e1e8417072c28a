// The best rate measured for each resource of the device: what "93% of peak" is a share of.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/outcome.hpp"
#include "harness/rows.hpp"

namespace clgauge {

class Peaks {
 public:
  // Of `candidates`, the peak rows may be measured although the user did not select them.
  explicit Peaks(std::vector<Row> candidates) : candidates_(std::move(candidates)) {}

  // The row's rate in its resource's unit; 0 if it names no resource, or its data may come from a cache.
  static double rate(const Row& row, const Measurement& measurement);

  void learn(const Row& row, const Outcome& outcome);

  // The candidates for this resource's peak that have not been measured.
  [[nodiscard]] std::vector<const Row*> unmeasured(const std::string& resource) const;

  [[nodiscard]] const std::map<std::string, double>& best() const { return best_; }

 private:
  std::vector<Row> candidates_;
  std::set<std::string> measured_;
  std::map<std::string, double> best_;
};

}  // namespace clgauge
