// Families expanded into rows.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "measure/family.hpp"

namespace clgauge {

struct Row {
  std::string name;
  const Family* family = nullptr;
  const Variant* variant = nullptr;
  Clock clock = Clock::wall;
  std::map<std::string, std::uint64_t> axes;
  bool cold = false;  // the cache is evicted before each trial
  bool has_users_size = false;

  // A control row, which uses no OpenCL.
  [[nodiscard]] bool is_host() const { return variant->name.starts_with("host"); }
};

struct Sweep {
  Values sizes;
  bool full = false;
  bool cold_cache = false;
  bool with_spares = false;
};

// The rows point into `families`.
std::vector<Row> expand(const std::deque<Family>& families, const Sweep& sweep);

// Every variant with its description, as a Markdown page.
std::string catalogue(const std::deque<Family>& families);

}  // namespace clgauge
