// What the trials and turns of one row come to. Statistics across processes are clgauge's.
#pragma once

#include <span>
#include <vector>

#include "measure/measurement.hpp"

namespace clgauge {

double median(std::span<const double> times);

// The metrics of time, by name.
std::map<std::string, double> summarize(std::span<const double> times);

// Whether the last quarter of the times, in the order measured, is over 10% from the whole.
bool is_drifting(std::span<const double> times);

// At most `most` turns. Neighbours become their geometric mean, which keeps any relation between logarithms.
std::vector<Turn> condensed(std::span<const Turn> turns, std::size_t most);

}  // namespace clgauge
