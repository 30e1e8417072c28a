#include "frontend/library.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "support/errors.hpp"

namespace clgauge {
namespace {

// Google Benchmark's flags are its only setters. We name them all, since it also reads the environment.
void configure(const Options& options, bool list_only) {
  std::vector<std::string> flags = {
      // The engine runs all of a row's trials in one iteration.
      fmt::format("--benchmark_min_time={}", CLGAUGE_ONE_ITERATION),
      "--benchmark_min_warmup_time=0",
      "--benchmark_out=",
      "--benchmark_perf_counters=",
      "--benchmark_report_aggregates_only=false",
      "--benchmark_display_aggregates_only=false",
      fmt::format("--benchmark_list_tests={}", list_only),
      fmt::format("--benchmark_repetitions={}", options.repetitions),
      fmt::format("--benchmark_enable_random_interleaving={}", options.interleave)};
  static std::string program = "bench";  // the library keeps a pointer to it
  std::vector<char*> argv = {program.data()};
  for (std::string& flag : flags) argv.push_back(flag.data());
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

}  // namespace

std::vector<Row> filtered(const std::vector<Row>& rows, const Options& options) {
  // The library applies its filter only to what is registered, and tells the result only by printing it.
  // NOLINTNEXTLINE(readability-redundant-string-cstr): before version 1.8 it takes no string
  for (const Row& row : rows) benchmark::RegisterBenchmark(row.name.c_str(), [](benchmark::State&) {});
  std::stringstream listed;
  std::ostringstream complaint;
  benchmark::ConsoleReporter lister;
  lister.SetOutputStream(&listed);
  lister.SetErrorStream(&complaint);
  configure(options, /*list_only=*/true);
  const std::size_t count = benchmark::RunSpecifiedBenchmarks(&lister, options.filter);
  benchmark::ClearRegisteredBenchmarks();
  if (count == 0) {
    const bool is_valid = complaint.str().starts_with("Failed to match");
    throw UsageError(
        "--benchmark_filter={} {}", options.filter,
        is_valid ? "matches no row; --benchmark_list_tests names them" : "is no regular expression");
  }

  std::set<std::string> names;
  for (std::string name; std::getline(listed, name);) names.insert(name);
  std::vector<Row> selected = rows;
  std::erase_if(selected, [&](const Row& row) { return !names.contains(row.name); });
  return selected;
}

void run_fixtures(const std::vector<Row>& rows,
                  const std::function<benchmark::Fixture&(const Row&)>& fixture_of,
                  benchmark::BenchmarkReporter& reporter, const Options& options) {
  for (const Row& row : rows) {
    benchmark::RegisterBenchmark(row.name.c_str(),  // NOLINT(readability-redundant-string-cstr)
                                 [&](benchmark::State& state) { fixture_of(row).Run(state); });
  }
  configure(options, /*list_only=*/false);
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace clgauge
