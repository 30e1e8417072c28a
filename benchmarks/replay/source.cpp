#include "replay/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "replay/directives.hpp"
#include "replay/files.hpp"
#include "replay/macros.hpp"
#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace fs = std::filesystem;
namespace {

bool has(const std::vector<fs::path>& files, const fs::path& file) {
  return std::ranges::contains(files, file);
}

bool names_file(std::string_view header) {
  const auto is_between = [&](char open, char close) {
    return header.starts_with(open) && header.ends_with(close);
  };
  return header.size() > 2 && (is_between('<', '>') || is_between('"', '"'));
}

class Expander {
 public:
  // Each definition of the `marked` macros leaves its number behind, for the compiler to choose a header by.
  Expander(const fs::path& file, const BuildOptions& options, const Texts& texts,
           std::set<std::string> marked)
      : folders_{file.parent_path()}, marked_(std::move(marked)) {
    folders_.append_range(options.include_folders);
    for (const auto& [name, text] : texts) texts_[fs::weakly_canonical(file.parent_path() / name)] = text;
    for (const auto& definition : options.definitions) mark(macros_.define(definition));
    expand(file);
  }

  [[nodiscard]] const Source& source() const { return source_; }

  // The macros with several definitions on which some header depends.
  [[nodiscard]] const std::set<std::string>& deciding() const { return deciding_; }

 private:
  void expand(const fs::path& file) {
    const fs::path identity = fs::weakly_canonical(file);
    if (has(open_, identity) || has(settled_, identity)) return;  // its guard would make it empty
    open_.push_back(identity);
    const std::string text = as_text(texts_.contains(identity) ? texts_.at(identity) : read_file(file));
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
      if (line.directive("define") &&
          mark(macros_.define(definition_at(lines, number - 1)), line.begins_in_comment)) {
        mark_line(number - (line.begins_in_comment ? 1 : 0), file);
        if (line.begins_in_comment) emit("/*");
      }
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
        names_file(*header) ? include(*header, file) : include_by_macro(*header, file);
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

  bool mark(const std::pair<std::string, std::size_t>& definition, bool is_in_comment = false) {
    const auto& [name, number] = definition;
    if (!marked_.contains(name)) return false;
    if (is_in_comment) emit("*/");
    emit(fmt::format("#undef CLGAUGE_CHOSEN_{0}\n#define CLGAUGE_CHOSEN_{0} {1}", name, number));
    return true;
  }

  // Only the compiler knows whether this line is in force, so a fault becomes an #error and no exception.
  void include_by_macro(std::string_view macro, const fs::path& from) {
    std::vector<Macros::Expansion> expansions;
    try {
      expansions = macros_.expansions(macro);
    } catch (const UsageError& error) {
      return emit(fmt::format("#error bench cannot follow #include {}: {}", macro, error.what()));
    }
    for (const auto& [header, choices] : expansions) {
      std::vector<std::string> conditions = {"1"};
      for (const auto& [name, number] : choices) {
        conditions.push_back(fmt::format("CLGAUGE_CHOSEN_{} == {}", name, number));
        deciding_.insert(name);
      }
      emit(fmt::format("#if {}", fmt::join(conditions, " && ")));
      const std::size_t settled = settled_.size();
      names_file(header) ? include(header, from)
                         : emit(fmt::format("#error #include {} names no file", macro));
      if (!choices.empty()) settled_.resize(settled);
      emit("#endif");
    }
  }

  void include(std::string_view header, const fs::path& from) {
    const bool is_angled = header.starts_with('<');
    std::vector<fs::path> folders = folders_;
    if (!is_angled) folders.insert(folders.begin(), from.parent_path());
    for (const auto& folder : folders) {
      const fs::path path = path_from(folder, std::string(header.substr(1, header.size() - 2)));
      if (fs::is_regular_file(path) || texts_.contains(fs::weakly_canonical(path))) return expand(path);
    }
    emit(is_angled
             ? fmt::format("#include {}", header)  // perhaps one of the driver's own
             : fmt::format("#error cannot find {} beside the file or in a folder given with -I", header));
  }

  std::size_t number_of(const fs::path& identity) {
    auto& files = source_.files;
    if (!has(files, identity)) files.push_back(identity);
    return static_cast<std::size_t>(std::ranges::find(files, identity) - files.begin());
  }

  // Keeps the compiler's log true to the files.
  void mark_line(std::size_t number, const fs::path& file) {
    std::string name = file.filename().string();
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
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
  std::map<fs::path, std::string> texts_;
  Macros macros_;
  std::set<std::string> marked_, deciding_;
  Source source_;
};

}  // namespace

Source read_source(const fs::path& file, const BuildOptions& options, const Texts& texts) {
  const Expander first(file, options, texts, {});
  return first.deciding().empty() ? first.source()
                                  : Expander(file, options, texts, first.deciding()).source();
}

}  // namespace clgauge::replay
