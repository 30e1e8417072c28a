#include "frontend/suite.hpp"

#include <algorithm>

#include "frontend/countdown.hpp"
#include "frontend/entries.hpp"
#include "frontend/library.hpp"
#include "frontend/progress.hpp"
#include "frontend/record.hpp"
#include "frontend/results.hpp"
#include "frontend/scratch.hpp"
#include "measure/engine.hpp"
#include "measure/peaks.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

using Report = benchmark::BenchmarkReporter::Run;

// What the fixtures share.
struct Bench {
  Engine engine;
  Peaks peaks;
  Progress progress;
  Countdown countdown;
  const Options& options;
  bool has_failure = false;

  Outcome measure(const Row& row) {
    countdown.show(row);
    Outcome outcome = engine.measure(row);
    countdown.hide();
    if (outcome.status == Outcome::Status::failed) refuse_if_full(options);
    peaks.learn(row, outcome);
    has_failure = has_failure || outcome.status == Outcome::Status::failed;
    return outcome;
  }

  void measure_peak_of(const std::string& resource) {
    for (const Row* row : peaks.unmeasured(resource)) {
      if (const Outcome outcome = measure(*row); outcome.status == Outcome::Status::failed) {
        fmt::print(stderr, "bench: {}, run for its peak, FAILED: {}\n", row->name,
                   printable(outcome.message));
      }
    }
  }
};

class RowFixture : public benchmark::Fixture {
 public:
  RowFixture(Row row, Bench& bench) : row_(std::move(row)), bench_(bench) {}

  // One for each repetition and each aggregate, or a single one if the row failed or was skipped.
  [[nodiscard]] std::vector<Entry> entries(const std::vector<Report>& runs,
                                           const std::string& time_unit) const {
    const auto entry = [&](const Outcome& outcome, const Report& run) {
      return entry_of(row_, outcome, {run.family_index, run.repetitions, run.repetition_index}, time_unit);
    };
    if (!outcomes_.back().is_measured()) return {entry(outcomes_.back(), runs.front())};
    std::vector<Entry> entries;
    entries.reserve(runs.size());
    for (const Report& run : runs) {
      entries.push_back(run.run_type == Report::RT_Aggregate
                            ? aggregate_entry(row_, outcomes_.front(), run, time_unit)
                            : entry(outcomes_.at(static_cast<std::size_t>(run.repetition_index)), run));
    }
    return entries;
  }

 private:
  // We never call SkipWithError: Google Benchmark crashes if only some repetitions of a row do.
  void BenchmarkCase(benchmark::State& state) override {
    bench_.progress.begin(row_.name);
    for ([[maybe_unused]] const auto once : state) {
      if (!outcomes_.empty() && !outcomes_.back().is_measured()) continue;
      const Outcome& outcome = outcomes_.emplace_back(bench_.measure(row_));
      bench_.countdown.advance();
      state.counters.insert_range(outcome.measurement.figures);
      if (Peaks::rate(row_, outcome) != 0) bench_.measure_peak_of(row_.variant->limit);
    }
  }

  Row row_;
  Bench& bench_;
  std::vector<Outcome> outcomes_;
};

// Hands on all runs of a row at once.
class RowReporter : public benchmark::BenchmarkReporter {
 public:
  explicit RowReporter(std::function<void(const std::vector<Report>&)> report) : report_(std::move(report)) {}

 private:
  bool ReportContext(const Context& /*context*/) override { return true; }

  // Called with a row's repetitions, and again with their aggregates if there are several.
  void ReportRuns(const std::vector<Report>& runs) override {
    runs_.append_range(runs);
    const bool aggregates_follow = runs.back().run_type == Report::RT_Iteration && runs.size() > 1;
    if (!aggregates_follow) report_(std::exchange(runs_, {}));
  }

  std::function<void(const std::vector<Report>&)> report_;
  std::vector<Report> runs_;
};

}  // namespace

bool run_suite(const std::vector<Row>& rows, std::vector<Row> peak_rows, const Options& options) {
  const DeviceInfo& device = rows.front().family->device();
  refuse_if_full(options);
  const double device_warm_up_seconds = 4 * std::min(options.budget.seconds, 0.1);
  Bench bench = {Engine(device, options.budget, device_warm_up_seconds), Peaks(std::move(peak_rows)),
                 Progress(options.progress_file),
                 Countdown(rows.size() * static_cast<std::size_t>(options.repetitions)), options};
  std::map<std::string, RowFixture> fixtures;
  for (const Row& row : rows) fixtures.try_emplace(row.name, row, bench);

  const Json context = record(rows, options);
  Results results(options, context);
  bench.progress.start(device, context);
  RowReporter reporter([&](const std::vector<Report>& runs) {
    const std::string name = runs.front().run_name.str();
    results.add(fixtures.at(name).entries(runs, options.time_unit), bench.peaks.by_resource());
    bench.progress.end(name);
  });
  run_fixtures(
      rows, [&](const Row& row) -> benchmark::Fixture& { return fixtures.at(row.name); }, reporter, options);
  results.finish();
  return !bench.has_failure;
}

}  // namespace clgauge
