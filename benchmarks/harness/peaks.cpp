#include "harness/peaks.hpp"

#include <algorithm>

namespace clgauge {

double Peaks::rate(const Row& row, const Measurement& measurement) {
  const std::string& resource = row.variant->limit;
  const auto cache = measurement.remarks.find("cache");
  const bool is_warm = cache != measurement.remarks.end() && std::get<std::string>(cache->second) == "warm";
  if (resource.empty() || is_warm) return 0;
  if (resource == "memory") return measurement.counters.at("bytes_per_second");
  return measurement.counters.at("items_per_second") * row.variant->operations_per_item;
}

void Peaks::learn(const Row& row, const Outcome& outcome) {
  if (!row.variant->is_peak) return;
  measured_.insert(row.name);
  for (const Measurement& measurement : outcome.repetitions) {
    const double measured = rate(row, measurement);
    if (measured > 0) best_[row.variant->limit] = std::max(best_[row.variant->limit], measured);
  }
}

std::vector<const Row*> Peaks::unmeasured(const std::string& resource) const {
  std::vector<const Row*> rows;
  for (const Row& row : candidates_) {
    if (row.variant->is_peak && row.variant->limit == resource && !measured_.contains(row.name))
      rows.push_back(&row);
  }
  return rows;
}

}  // namespace clgauge
