// From a tree to OpenCL C 1.2.
#pragma once

#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

std::string name_of(const Kernel& kernel);

// The kernel takes `out`, a ulong for each work-item, and `in`. The sources of several seeds can be joined.
std::string source_of(const Kernel& kernel);

}  // namespace clgauge::compiler
