// The environment record: whatever could explain why two runs differ.
#pragma once

#include <benchmark/benchmark.h>

#include <vector>

#include "harness/options.hpp"
#include "harness/output/json.hpp"

namespace clgauge {

// The result file's `context`.
Json record(const benchmark::BenchmarkReporter::Context& library_context, const std::vector<Row>& rows,
            const Options& options);

}  // namespace clgauge
