#include "replay/files.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge::replay {
namespace fs = std::filesystem;
namespace {

std::string from_utf16(const std::string& bytes, bool is_big_endian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    units.push_back(static_cast<char16_t>(is_big_endian ? first << 8 | second : second << 8 | first));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t limit) {
  // A recording reads it once in every process, which a pipe does not allow.
  if (fs::is_other(path)) throw UsageError("cannot read {}: it is no regular file", path.string());
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  if (error) throw UsageError("cannot read {}: {}", path.string(), error.message());
  if (size > limit) throw UsageError("{} is larger than the limit of {}", path.string(), format_bytes(limit));

  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes))) {
    throw UsageError("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

std::string as_text(std::string bytes) {
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (is_big_endian || bytes.starts_with("\xFF\xFE")) bytes = from_utf16(bytes, is_big_endian);
  std::string text;
  for (std::size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r') {
      text += bytes[i];
    } else if (bytes[i + 1] != '\n') {
      text += '\n';
    }
  }
  return text;
}

fs::path path_from(const fs::path& folder, std::string name) {
  if (!fs::exists(folder / name)) std::ranges::replace(name, '\\', '/');
  return folder / name;
}

}  // namespace clgauge::replay
