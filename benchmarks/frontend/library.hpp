// Google Benchmark, which filters, repeats and aggregates the rows.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "frontend/options.hpp"

namespace clgauge {

// Of these rows, those that --benchmark_filter selects. Throws UsageError if it selects none.
std::vector<Row> filtered(const std::vector<Row>& rows, const Options& options);

// Registers each row's fixture, and runs them all as the options say.
void run_fixtures(const std::vector<Row>& rows,
                  const std::function<benchmark::Fixture&(const Row&)>& fixture_of,
                  benchmark::BenchmarkReporter& reporter, const Options& options);

}  // namespace clgauge
