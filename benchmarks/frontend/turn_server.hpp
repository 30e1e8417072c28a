// The engine's second client: each step on command, so that live processes of two drivers can take turns.
// docs/steering.md has the commands.
#pragma once

#include <cstdio>
#include <vector>

#include "frontend/options.hpp"

namespace clgauge {

// Until standard input says `exit`. Throws UsageError for a command that is unknown or out of order.
void serve_turns(const std::vector<Row>& rows, const Options& options, std::FILE* replies);

}  // namespace clgauge
