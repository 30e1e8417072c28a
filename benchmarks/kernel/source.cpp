#include "kernel/source.hpp"

#include <algorithm>
#include <optional>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/units.hpp"
#include "kernel/files.hpp"
#include "kernel/words.hpp"

namespace clgauge::kernel {
namespace fs = std::filesystem;
namespace {

// Takes a file's lines in order, and gives each with a space for every comment.
class CommentStripper {
 public:
  std::string code_of(std::string_view line) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view pair = line.substr(i, 2);
      if (in_comment_ ? pair == "*/" : quote == 0 && pair == "/*") {
        in_comment_ = !in_comment_;
        code += ' ';
        ++i;
      } else if (in_comment_) {
        continue;
      } else if (quote == 0 && pair == "//") {
        break;
      } else if (quote != 0 && line[i] == '\\') {
        code += pair;
        ++i;
      } else {
        if (line[i] == quote) {
          quote = 0;
        } else if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
          quote = line[i];
        }
        code += line[i];
      }
    }
    return code;
  }

  [[nodiscard]] bool in_comment() const { return in_comment_; }

 private:
  bool in_comment_ = false;
};

// What follows `#name`, if the line is that directive.
std::optional<std::string_view> directive(std::string_view code, std::string_view name) {
  code = trimmed(code);
  if (!code.starts_with('#')) return std::nullopt;
  code = trimmed(code.substr(1));
  return code.starts_with(name) ? std::optional(trimmed(code.substr(name.size()))) : std::nullopt;
}

class Expander {
 public:
  Expander(const fs::path& file, const std::vector<std::string>& folders) : folders_{file.parent_path()} {
    folders_.insert(folders_.end(), folders.begin(), folders.end());
    expand(file);
  }

  [[nodiscard]] const Source& source() const { return source_; }

 private:
  // Each #line keeps the compiler's log true to the files.
  void expand(const fs::path& file) {
    const fs::path identity = fs::weakly_canonical(file);
    if (std::find(open_.begin(), open_.end(), identity) != open_.end())
      return;  // a guard would make it empty
    open_.push_back(identity);
    const std::string text = as_text(read_file(file));
    source_.content.add(text);

    const std::string guard = fmt::format("CLGAUGE_ONCE_{}", number_of(identity));
    emit("#ifndef " + guard);
    emit(line_marker(1, file));
    CommentStripper comments;
    std::istringstream lines(text);
    std::size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      const bool began_in_comment = comments.in_comment();
      const std::string code = comments.code_of(line);
      const auto header = directive(code, "include");
      if (!header && directive(code, "pragma") != "once") {
        emit(line);
        // The compiler passes over a #line in a branch that it skips.
        const bool ends_branch = directive(code, "el") || directive(code, "endif");
        if (ends_branch && !comments.in_comment() && !line.ends_with('\\'))
          emit(line_marker(number + 1, file));
        continue;
      }
      if (began_in_comment) emit("*/");
      header ? include(*header, file) : emit("#define " + guard);
      emit(line_marker(comments.in_comment() ? number : number + 1, file));
      if (comments.in_comment()) emit("/*");
    }
    emit("\n#endif");
    open_.pop_back();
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
    if (std::find(files.begin(), files.end(), identity) == files.end()) files.push_back(identity);
    return static_cast<std::size_t>(std::find(files.begin(), files.end(), identity) - files.begin());
  }

  static std::string line_marker(std::size_t number, const fs::path& file) {
    std::string name = file.filename().string();
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }, '_');
    return fmt::format("#line {} \"{}\"", number, name);
  }

  void emit(std::string_view line) {
    source_.text.append(line).push_back('\n');
    if (source_.text.size() > max_code_bytes) {
      throw UsageError("{} and its includes are larger than the limit of {}", open_.front().string(),
                       format_bytes(max_code_bytes));
    }
  }

  std::vector<fs::path> folders_, open_;
  Source source_;
};

}  // namespace

Source read_source(const fs::path& file, const std::vector<std::string>& folders) {
  return Expander(file, folders).source();
}

}  // namespace clgauge::kernel
