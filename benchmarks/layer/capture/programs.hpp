// The code behind each of the program's cl_program objects.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "layer/capture/refusal.hpp"

namespace clgauge::layer::capture {

// What is compiled at once. A source is stored with its headers in it.
struct Unit {
  [[nodiscard]] bool is_source() const { return file.ends_with(".cl"); }

  std::string file, options;
};

struct Code {
  std::vector<Unit> units;  // several, if they were linked
  std::string refusal;      // why its kernels cannot be replayed
};

void track_programs(Table& table);

// Of a built program.
std::shared_ptr<const Code> code_of(cl_program program);

}  // namespace clgauge::layer::capture
