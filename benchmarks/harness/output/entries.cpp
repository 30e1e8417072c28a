#include "harness/output/entries.hpp"

#include <cmath>

#include "harness/peaks.hpp"

namespace clgauge {
namespace {

using Run = benchmark::BenchmarkReporter::Run;

// The fields that Google Benchmark writes for any run, with times of 0.
Json common_fields(const Run& run, const std::string& time_unit) {
  const bool is_aggregate = run.run_type == Run::RT_Aggregate;
  Json fields = {{"name", run.benchmark_name()},
                 {"family_index", run.family_index},
                 {"per_family_instance_index", run.per_family_instance_index},
                 {"run_name", run.run_name.str()},
                 {"run_type", is_aggregate ? "aggregate" : "iteration"},
                 {"repetitions", run.repetitions},
                 {"threads", 1}};
  if (is_aggregate) {
    fields["aggregate_name"] = run.aggregate_name;
    fields["aggregate_unit"] = run.aggregate_unit == benchmark::kTime ? "time" : "percentage";
  } else {
    fields["repetition_index"] = run.repetition_index;
  }
  fields.update(Json{{"iterations", 0}, {"real_time", 0.0}, {"cpu_time", 0.0}, {"time_unit", time_unit}});
  return fields;
}

// Google Benchmark timed one iteration that held all trials and checks, so the real times come from the
// counters.
Json measured_fields(const Run& run, const std::string& time_unit) {
  static const std::map<std::string, double> nanoseconds_in = {
      {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const bool is_aggregate = run.run_type == Run::RT_Aggregate;
  const double unit =
      is_aggregate && run.aggregate_unit != benchmark::kTime ? 1 : nanoseconds_in.at(time_unit);

  Json fields = common_fields(run, time_unit);
  fields["iterations"] = is_aggregate ? run.repetitions : std::llround(run.counters.at("trials").value);
  fields["real_time"] = run.counters.at("median_ns").value / unit;
  fields["cpu_time"] = run.counters.at("cpu_ns").value / unit;
  for (const auto& [name, counter] : run.counters) {
    if (name != "trials" && name != "cpu_ns" && std::isfinite(counter.value)) fields[name] = counter.value;
  }
  return fields;
}

}  // namespace

std::vector<Entry> entries(const Row& row, const Outcome& outcome, const std::vector<Run>& runs,
                           const std::string& time_unit) {
  if (outcome.status != Outcome::Status::measured) {
    const bool failed = outcome.status == Outcome::Status::failed;
    Json fields = common_fields(runs.front(), time_unit);
    fields[failed ? "error_occurred" : "skipped"] = true;
    fields[failed ? "error_message" : "skip_message"] = outcome.message;
    fields["description"] = row.variant->description;
    return {{fields}};
  }

  std::vector<Entry> result;
  for (const Run& run : runs) {
    Entry& entry = result.emplace_back(Entry{measured_fields(run, time_unit)});
    // An aggregate takes the remarks of the first repetition.
    const auto repetition = static_cast<std::size_t>(entry.is_aggregate() ? 0 : run.repetition_index);
    const Measurement& measurement = outcome.repetitions.at(repetition);
    for (const auto& remark : measurement.remarks) {
      std::visit([&](const auto& value) { entry.fields[remark.first] = value; }, remark.second);
    }
    if (!row.variant->limit.empty()) entry.fields["limit"] = row.variant->limit;
    if (!entry.is_aggregate()) entry.limited_rate = Peaks::rate(row, measurement);
    entry.fields["description"] = row.variant->description;
  }
  return result;
}

}  // namespace clgauge
