#include "support/text.hpp"

#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "platform/home.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

bool is_in_name(unsigned char c) {
  return std::isalnum(c) != 0 || c >= 0x80 || c == '.' || c == '_' || c == '-';
}

// Only where `folder` is a whole path or starts one: /home/an is not in /home/ann or /mnt/home/an.
void replace_folder(std::string& text, const std::string& folder, const std::string& replacement) {
  for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
    const std::string_view before(text.data(), at);
    const bool starts_path = before.empty() || !is_in_name(before.back()) || before.ends_with("-I");
    if (starts_path && !is_in_name(text[at + folder.size()])) text.replace(at, folder.size(), replacement);
  }
}

}  // namespace

std::string printable(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte < ' ' && byte != '\n') || byte == 0x7F) text[i] = ' ';
    // U+0080 to U+009F, which hold a short form of each escape sequence.
    if (byte == 0xC2 && (text[i + 1] & 0xE0) == 0x80) text[i] = text[i + 1] = ' ';
  }
  return text;
}

std::string without_home(std::string text) {
  const char* home = std::getenv(os::home_variable);
  if (home == nullptr) return text;
  // A path that began as a relative one has the home's links resolved.
  std::error_code ignored;
  for (const fs::path& spelling : {fs::path(home), fs::canonical(home, ignored)}) {
    const fs::path folder = (spelling / "").parent_path();
    if (!folder.is_absolute() || !folder.has_relative_path()) continue;
    for (const std::string& name : {folder.string(), folder.generic_string()})
      replace_folder(text, name, "$HOME");
  }
  return text;
}

}  // namespace clgauge
