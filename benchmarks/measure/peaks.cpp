#include "measure/peaks.hpp"

namespace clgauge {

double Peaks::rate(const Row& row, const Outcome& outcome) {
  const auto& [figures, remarks, turns] = outcome.measurement;
  const std::string& resource = row.variant->limit;
  const bool is_warm = remarks.contains("cache") && std::get<std::string>(remarks.at("cache")) == "warm";
  if (!outcome.is_measured() || resource.empty() || is_warm) return 0;
  if (resource == "memory") return figures.at(metric::byte_rate);
  return figures.at(metric::item_rate) * row.variant->operations_per_item;
}

void Peaks::learn(const Row& row, const Outcome& outcome) {
  measured_rows_.insert(row.name);
  const double seen = rate(row, outcome);
  if (seen == 0) return;
  const std::string& resource = row.variant->limit;
  Peak& peak = best_[resource];
  if (seen > peak.rate) peak = {seen, peak.unit, row.name};
  if (!row.variant->is_peak) return;
  reached_resources_.insert(resource);
  peak.unit = resource == "memory" ? "B" : std::get<std::string>(outcome.measurement.remarks.at("item_unit"));
}

std::vector<const Row*> Peaks::unmeasured(const std::string& resource) const {
  std::vector<const Row*> rows;
  for (const Row& row : candidates_) {
    if (row.variant->is_peak && row.variant->limit == resource && !measured_rows_.contains(row.name))
      rows.push_back(&row);
  }
  return rows;
}

std::map<std::string, Peak> Peaks::by_resource() const {
  std::map<std::string, Peak> peaks;
  for (const auto& resource : reached_resources_) peaks[resource] = best_.at(resource);
  return peaks;
}

}  // namespace clgauge
