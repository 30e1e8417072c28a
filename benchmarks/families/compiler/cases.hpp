// A generated kernel on disk, with its input and right answer, for `bench --kernel`.
#pragma once

#include <filesystem>

#include "families/compiler/tree.hpp"

namespace clgauge::compiler {

// Random code draws warnings, which some drivers print.
constexpr const char* build_options = "-w";

// The workload file of the case with this name. It lies neither in the temporary folder, which a recorder
// removes, nor in the current one, which is the user's. Throws UsageError if there is no such place.
std::filesystem::path case_path(const std::string& name);

// `program` holds the kernel's source, and may hold others. A case appears whole or not at all, and is never
// replaced: this gives false if one is there already.
bool save_case(const std::filesystem::path& path, const Kernel& kernel, const std::string& program);

}  // namespace clgauge::compiler
