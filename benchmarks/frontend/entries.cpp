#include "frontend/entries.hpp"

#include <cmath>

#include "frontend/headlines.hpp"
#include "measure/peaks.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

double nanoseconds_in(const std::string& time_unit) {
  static const std::map<std::string, double> units = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return units.at(time_unit);
}

// The fields that Google Benchmark writes for any run, with times of 0.
Json common_fields(const Row& row, const Place& place, const std::string& time_unit) {
  return {{"name", row.name},
          {"family_index", place.family_index},
          {"per_family_instance_index", 0},
          {"run_name", row.name},
          {"run_type", "iteration"},
          {"repetitions", place.repetitions},
          {"threads", 1},
          {"repetition_index", place.repetition_index},
          {"iterations", 0},
          {"real_time", 0.0},
          {"cpu_time", 0.0},
          {"time_unit", time_unit}};
}

void add_measurement(Json& fields, const Row& row, const Measurement& measurement, double time_divisor) {
  for (const auto& [name, value] : measurement.figures) {
    if (name == metric::trials) {
      fields["iterations"] = std::llround(value);
    } else if (name == metric::processor) {
      fields["cpu_time"] = value / time_divisor;
    } else if (std::isfinite(value)) {
      fields[name] = value;
    }
  }
  fields["real_time"] = measurement.figures.at(metric::median) / time_divisor;
  for (const auto& remark : measurement.remarks) {
    std::visit([&](const auto& value) { fields[remark.first] = value; }, remark.second);
  }
  if (!row.variant->limit.empty()) fields["limit"] = row.variant->limit;
}

void add_meaning(Json& fields, const Row& row) {
  fields["description"] = row.variant->description;
  if (const auto headline = headline_of(row))
    fields["headline"] = {
        {"section", headline->section}, {"label", headline->label}, {"place", headline->place}};
}

// Rounded, since a recording holds tens of thousands.
Json turn_as_array(const Turn& turn) {
  Json numbers = Json::array({std::round(turn.median_ns * 10) / 10});
  for (const double canary : turn.canaries) numbers.push_back(std::llround(canary));
  return numbers;
}

}  // namespace

Entry entry_of(const Row& row, const Outcome& outcome, const Place& place, const std::string& time_unit) {
  Json fields = common_fields(row, place, time_unit);
  if (outcome.is_measured()) {
    add_measurement(fields, row, outcome.measurement, nanoseconds_in(time_unit));
    for (const Turn& turn : outcome.measurement.turns) fields["turns"].push_back(turn_as_array(turn));
  } else {
    const bool has_failed = outcome.status == Outcome::Status::failed;
    fields[has_failed ? "error_occurred" : "skipped"] = true;
    fields[has_failed ? "error_message" : "skip_message"] = without_home(outcome.message);
  }
  add_meaning(fields, row);
  return {fields, Peaks::rate(row, outcome)};
}

Entry aggregate_entry(const Row& row, const Outcome& first,
                      const benchmark::BenchmarkReporter::Run& aggregate, const std::string& time_unit) {
  const bool is_time = aggregate.aggregate_unit == benchmark::kTime;
  Measurement measurement = {
      {aggregate.counters.begin(), aggregate.counters.end()}, first.measurement.remarks, {}};
  measurement.figures[metric::trials] = static_cast<double>(aggregate.repetitions);

  Json fields = common_fields(row, {aggregate.family_index, aggregate.repetitions}, time_unit);
  fields.erase("repetition_index");
  fields.update(Json{{"name", aggregate.benchmark_name()},
                     {"run_type", "aggregate"},
                     {"aggregate_name", aggregate.aggregate_name},
                     {"aggregate_unit", is_time ? "time" : "percentage"}});
  add_measurement(fields, row, measurement, is_time ? nanoseconds_in(time_unit) : 1);
  add_meaning(fields, row);
  return {fields};
}

}  // namespace clgauge
