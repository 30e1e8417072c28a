#include "families/builtin/history.hpp"

#include <map>
#include <set>
#include <vector>

namespace clgauge::builtin {
namespace {

std::set<Real> reachable_from(Real start, std::span<const Step> steps) {
  std::multimap<Real, Real> moves;
  for (const Step& step : steps) moves.emplace(step.before, step.after);
  std::set<Real> reached = {start};
  for (std::vector<Real> pending = {start}; !pending.empty();) {
    auto [move, last] = moves.equal_range(pending.back());
    pending.pop_back();
    for (; move != last; ++move) {
      if (reached.insert(move->second).second) pending.push_back(move->second);
    }
  }
  return reached;
}

}  // namespace

// The order is a path through all the edges of a graph. By Euler, there is one just if the graph is
// connected, and each value is left as often as it is entered.
std::optional<std::size_t> misfit(Real start, std::span<const Step> steps, Real end) {
  const std::set<Real> reached = reachable_from(start, steps);
  std::map<Real, int> entries = {{start, 1}};
  for (const Step& step : steps) ++entries[step.after];
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (!reached.contains(steps[k].before) || --entries[steps[k].before] < 0) return k;
  }
  if (entries[end] != 1) return steps.size();
  return std::nullopt;
}

}  // namespace clgauge::builtin
