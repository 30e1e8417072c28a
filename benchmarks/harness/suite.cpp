#include "harness/suite.hpp"

#include <algorithm>
#include <sstream>

#include "harness/output/entries.hpp"
#include "harness/output/record.hpp"
#include "harness/output/results.hpp"
#include "harness/peaks.hpp"
#include "harness/runner.hpp"
#include "harness/steering.hpp"

namespace clgauge {
namespace {

// Google Benchmark's flags are its only setters. We name them all, since it also reads the environment.
void configure_library(const Options& options, bool list_only) {
  std::vector<std::string> flags = {
      "bench",
      // A workload runs all its trials in one iteration.
      fmt::format("--benchmark_min_time={}", CLGAUGE_ONE_ITERATION), "--benchmark_min_warmup_time=0",
      "--benchmark_out=", "--benchmark_perf_counters=", "--benchmark_report_aggregates_only=false",
      "--benchmark_display_aggregates_only=false", fmt::format("--benchmark_list_tests={}", list_only),
      fmt::format("--benchmark_repetitions={}", options.repetitions),
      fmt::format("--benchmark_enable_random_interleaving={}", options.interleave)};
  std::vector<char*> argv(flags.size());
  std::transform(flags.begin(), flags.end(), argv.begin(), [](std::string& flag) { return flag.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

// Of the registered rows, those that the filter selects.
std::vector<std::string> selected_names(const Options& options) {
  std::stringstream names;
  std::ostringstream complaint;
  benchmark::ConsoleReporter lister;
  lister.SetOutputStream(&names);
  lister.SetErrorStream(&complaint);
  configure_library(options, true);
  if (benchmark::RunSpecifiedBenchmarks(&lister, options.filter) == 0) {
    const bool is_valid = complaint.str().starts_with("Failed to match");
    throw UsageError(
        "--benchmark_filter={} {}", options.filter,
        is_valid ? "matches no row; --benchmark_list_tests names them" : "is no regular expression");
  }
  std::vector<std::string> selected;
  for (std::string name; std::getline(names, name);) selected.push_back(name);
  return selected;
}

class Suite : public benchmark::BenchmarkReporter {
 public:
  Suite(const std::deque<Family>& families, const DeviceInfo& device, const Options& options)
      : options_(options),
        runner_(device, options.budget),
        // A recorder blames a crash on the row that is running, so there no other row may run beside it.
        peaks_(options.rows_file.empty() ? expand(families, {}) : std::vector<Row>()),
        progress_(options.progress_file) {
    const std::vector<Row> all = expand(families, options.sweep);
    for (const Row& row : options.rows_file.empty() ? all : rows_named_in(options.rows_file, all)) {
      Item& item = items_[row.name] = {row, {}, {}};
      benchmark::RegisterBenchmark(row.name.c_str(), [this, &item](benchmark::State& state) {
        progress_.begin(item.row.name);
        runner_.repeat(item.row, item.outcome, state);
      });
    }
    for (const auto& name : selected_names(options)) selected_.push_back(items_.at(name).row);
  }

  ~Suite() override { benchmark::ClearRegisteredBenchmarks(); }

  [[nodiscard]] const std::vector<Row>& selected() const { return selected_; }

  bool run() {
    configure_library(options_, false);
    benchmark::RunSpecifiedBenchmarks(this, options_.filter);
    results_->finish();
    return !has_failed_probe_ && std::none_of(items_.begin(), items_.end(), [](const auto& item) {
      return item.second.outcome.status == Outcome::Status::failed;
    });
  }

 private:
  struct Item {
    Row row;
    Outcome outcome;
    std::vector<Run> runs;
  };

  bool ReportContext(const Context& library_context) override {
    const Json context = record(library_context, selected_, options_);
    results_.emplace(options_, context);
    progress_.start(selected_.front().family->device(), context);
    return true;
  }

  // Called with a row's repetitions, and again with their aggregates if there are several.
  void ReportRuns(const std::vector<Run>& runs) override {
    Item& item = items_.at(runs.front().run_name.str());
    item.runs.insert(item.runs.end(), runs.begin(), runs.end());
    if (runs.back().run_type == Run::RT_Iteration && runs.size() > 1) return;

    find_peak(item);
    results_->add(entries(item.row, item.outcome, item.runs, options_.time_unit), peaks_.best());
    progress_.end(item.row.name);
  }

  void find_peak(const Item& item) {
    peaks_.learn(item.row, item.outcome);
    if (item.outcome.repetitions.empty() || Peaks::rate(item.row, item.outcome.repetitions.front()) == 0)
      return;
    for (const Row* row : peaks_.unmeasured(item.row.variant->limit)) {
      const Outcome outcome = runner_.probe(*row);
      peaks_.learn(*row, outcome);
      if (outcome.status == Outcome::Status::failed) {
        has_failed_probe_ = true;
        fmt::print(stderr, "bench: {}, run for its peak, FAILED: {}\n", row->name, outcome.message);
      }
    }
  }

  const Options& options_;
  Runner runner_;
  Peaks peaks_;
  Progress progress_;
  std::map<std::string, Item> items_;
  std::vector<Row> selected_;
  std::optional<Results> results_;
  bool has_failed_probe_ = false;
};

}  // namespace

bool run_suite(const std::deque<Family>& families, const DeviceInfo& device, const Options& options) {
  Suite suite(families, device, options);
  if (!options.list_rows) return suite.run();
  for (const Row& row : suite.selected()) fmt::print("{}\n", row.name);
  return true;
}

}  // namespace clgauge
