#include "families/compiler/cases.hpp"

#include <fmt/ranges.h>

#include <random>

#include "families/compiler/interpret.hpp"
#include "families/compiler/print.hpp"
#include "platform/os.hpp"
#include "support/errors.hpp"
#include "support/whole_file.hpp"

namespace clgauge::compiler {
namespace fs = std::filesystem;
namespace {

fs::path cases_folder() {
  using os::environment;
  if (const fs::path chosen = environment("CLGAUGE_CASES"); !chosen.empty()) return fs::absolute(chosen);
  for (const fs::path& state :
       {fs::path(environment("XDG_STATE_HOME")), fs::path(environment("LOCALAPPDATA")),
        fs::path(environment("HOME")) / ".local/state"}) {
    if (state.is_absolute()) return state / "clgauge" / "cases";
  }
  throw UsageError("there is no home folder: set CLGAUGE_CASES");
}

std::string workload_file(const Kernel& kernel) {
  return fmt::format(R"({{
  "kernel": "kernel.cl",
  "kernel_name": "{0}",
  "build_options": "{1}",
  "global": [{2}],
  "local": [{3}],
  "args": ["ulong[{2}]", "uint[{4}]:{5}"],
  "expect": ["out:{6}"]
}}
)",
                     name_of(kernel), build_options, distinct_groups * kernel.group_size, kernel.group_size,
                     input_words().size(), fmt::join(input_words(), ","), fmt::join(interpret(kernel), ","));
}

}  // namespace

fs::path case_path(const std::string& name) { return cases_folder() / name / "case.json"; }

bool save_case(const fs::path& path, const Kernel& kernel, const std::string& program) {
  const fs::path folder = path.parent_path();
  if (fs::exists(path)) return false;
  const fs::path draft = folder.parent_path() / fmt::format(".draft-{:08x}", std::random_device()());
  fs::create_directories(draft);
  try {
    WholeFile(draft / "kernel.cl").write(program);
    WholeFile(draft / path.filename()).write(workload_file(kernel));
    fs::rename(draft, folder);  // which fails if the folder holds anything
    return true;
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    if (fs::exists(path)) return false;  // another process was quicker
    throw;
  }
}

}  // namespace clgauge::compiler
