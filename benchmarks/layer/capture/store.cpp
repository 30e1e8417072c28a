#include "layer/capture/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "layer/capture/refusal.hpp"
#include "layer/tallies.hpp"
#include "replay/files.hpp"
#include "support/hash.hpp"
#include "support/units.hpp"

namespace clgauge::layer::capture {
namespace fs = std::filesystem;
namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Read at once, since the program may change its environment.
const fs::path& capture_folder = *new fs::path(variable("CLGAUGE_CAPTURE"));
const std::uint64_t limit_bytes = std::strtoull(variable("CLGAUGE_CAPTURE_LIMIT").c_str(), nullptr, 10);

// For the user alone, and whole or not at all.
void write_private(const fs::path& path, std::string_view bytes) {
  std::string draft = capture_folder / "records/draft-XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  std::FILE* const file = descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
  const bool is_written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file != nullptr && std::fclose(file) == 0 && is_written &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::string cause = std::strerror(errno);
  unlink(draft.c_str());
  throw Refusal("it could not be written: {}", cause);
}

[[noreturn]] void refuse_for_size(std::uint64_t bytes) {
  throw Refusal("its {} do not fit within the size limit of {}", format_bytes(bytes),
                format_bytes(limit_bytes));
}

}  // namespace

std::string store(std::string_view folder, std::string_view bytes, std::string_view suffix) {
  std::string path = fmt::format("{}/{}{}", folder, Hash().add(bytes).hex(), suffix);
  if (fs::exists(capture_folder / path)) return path;
  auto& used = tally("capture", "bytes").ns;
  if (used.fetch_add(bytes.size()) + bytes.size() > limit_bytes) {
    used.fetch_sub(bytes.size());
    refuse_for_size(bytes.size());
  }
  write_private(capture_folder / path, bytes);
  return path;
}

std::string stored(const std::string& path) { return replay::read_file(capture_folder / path); }

void require_room(std::uint64_t bytes) {
  if (bytes > limit_bytes) refuse_for_size(bytes);
}

void write_record(const std::string& name, const Record& record) {
  std::string text;
  for (const auto& [key, value] : record) text.append(key).append(1, '\0').append(value).append(1, '\0');
  write_private(capture_folder / "records" / name, text);
}

std::optional<Record> read_record(const std::string& name) {
  if (!fs::exists(capture_folder / "records" / name)) return std::nullopt;
  std::istringstream text(stored("records/" + name));
  Record record;
  for (std::string key, value; std::getline(text, key, '\0') && std::getline(text, value, '\0');) {
    record.emplace_back(key, value);
  }
  return record;
}

}  // namespace clgauge::layer::capture
