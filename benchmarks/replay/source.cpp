#include "replay/source.hpp"

#include <algorithm>

#include "replay/directives.hpp"
#include "replay/files.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace fs = std::filesystem;
namespace {

bool has(const std::vector<fs::path>& files, const fs::path& file) {
  return std::find(files.begin(), files.end(), file) != files.end();
}

class Expander {
 public:
  Expander(const fs::path& file, const std::vector<std::string>& folders) : folders_{file.parent_path()} {
    folders_.insert(folders_.end(), folders.begin(), folders.end());
    expand(file);
  }

  [[nodiscard]] const Source& source() const { return source_; }

 private:
  void expand(const fs::path& file) {
    const fs::path identity = fs::weakly_canonical(file);
    if (has(open_, identity) || has(settled_, identity)) return;  // its guard would make it empty
    open_.push_back(identity);
    const std::string text = as_text(read_file(file));
    source_.content.add(text);
    const std::vector<Line> lines = lines_of(text);
    const bool is_guarded = has_include_guard(lines);
    if (is_guarded) settled_.push_back(identity);

    // This stands in for a #pragma once.
    const std::string once = fmt::format("CLGAUGE_ONCE_{}", number_of(identity));
    emit("#ifndef " + once);
    mark_line(1, file);
    std::vector<std::size_t> branches;
    for (std::size_t number = 1; number <= lines.size(); ++number) {
      const Line& line = lines[number - 1];
      const auto header = line.directive("include");
      if (!header && line.directive("pragma") != "once") {
        emit(line.text);
        // The compiler passes over a #line in a branch that it skips.
        if (ends_branch(line, branches, is_guarded) && !line.ends_in_comment && !line.text.ends_with('\\')) {
          mark_line(number + 1, file);
        }
        continue;
      }
      if (line.begins_in_comment) emit("*/");
      if (header) {
        include(*header, file);
      } else {
        emit("#define " + once);
        settled_.push_back(identity);
      }
      mark_line(line.ends_in_comment ? number : number + 1, file);
      if (line.ends_in_comment) emit("/*");
    }
    emit("\n#endif");
    open_.pop_back();
  }

  // What a branch includes is settled only within it. `branches` has the size of `settled_` at each open #if.
  bool ends_branch(const Line& line, std::vector<std::size_t>& branches, bool is_guarded) {
    if (line.directive("if")) branches.push_back(settled_.size());
    if (branches.empty() || (!line.directive("el") && !line.directive("endif"))) return false;
    if (!is_guarded || branches.size() > 1) settled_.resize(branches.back());
    if (line.directive("endif")) branches.pop_back();
    return true;
  }

  // Only the compiler knows whether this line is in force, so a fault becomes an #error and no exception.
  void include(std::string_view header, const fs::path& from) {
    const bool is_angled = header.starts_with('<') && header.ends_with('>');
    if (!is_angled && !(header.size() > 2 && header.starts_with('"') && header.ends_with('"'))) {
      return emit(fmt::format("#error bench cannot follow #include {}: name the file itself", header));
    }
    std::vector<fs::path> folders = folders_;
    if (!is_angled) folders.insert(folders.begin(), from.parent_path());
    for (const auto& folder : folders) {
      const fs::path path = path_from(folder, std::string(header.substr(1, header.size() - 2)));
      if (fs::is_regular_file(path)) return expand(path);
    }
    emit(is_angled
             ? fmt::format("#include {}", header)  // perhaps one of the driver's own
             : fmt::format("#error cannot find {} beside the file or in a folder given with -I", header));
  }

  std::size_t number_of(const fs::path& identity) {
    auto& files = source_.files;
    if (!has(files, identity)) files.push_back(identity);
    return static_cast<std::size_t>(std::find(files.begin(), files.end(), identity) - files.begin());
  }

  // Keeps the compiler's log true to the files.
  void mark_line(std::size_t number, const fs::path& file) {
    std::string name = file.filename().string();
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
    emit(fmt::format("#line {} \"{}\"", number, name));
  }

  void emit(std::string_view line) {
    source_.text.append(line).push_back('\n');
    if (source_.text.size() > max_code_bytes) {
      throw UsageError("{} and its includes are larger than the limit of {}", open_.front().string(),
                       format_bytes(max_code_bytes));
    }
  }

  std::vector<fs::path> folders_, open_;
  // Guarded headers that are sure to be in already. Without this, the text would grow with every path to
  // them.
  std::vector<fs::path> settled_;
  Source source_;
};

}  // namespace

Source read_source(const fs::path& file, const std::vector<std::string>& folders) {
  return Expander(file, folders).source();
}

}  // namespace clgauge::replay
