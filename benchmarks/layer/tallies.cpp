#include "layer/tallies.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>

namespace clgauge::layer {
namespace {

class TallyFile {
 public:
  explicit TallyFile(const std::string& folder) : names_(folder + "/names") {
    const int file = open((folder + "/tallies").c_str(), O_RDWR | O_CLOEXEC);
    struct stat status{};
    fstat(file, &status);
    const auto bytes = static_cast<size_t>(status.st_size);
    void* const mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) {
      std::perror(("clgauge: the layer cannot count in " + folder).c_str());
    } else {
      tallies_ = {static_cast<Tally*>(mapped), bytes / sizeof(Tally)};
    }
    close(file);
  }

  // Open addressing. The first tally is for what finds no room.
  Tally& find(std::string_view kind, std::string_view name) {
    const std::hash<std::string_view> hash;
    const std::uint64_t key = (hash(kind) * 31 + hash(name)) | 1;
    for (size_t probe = 0; probe < std::min(most_probes, tallies_.size() - 1); ++probe) {
      const size_t index = 1 + (key + probe) % (tallies_.size() - 1);
      std::uint64_t found = tallies_[index].key.load(std::memory_order_relaxed);
      if (found == 0 && tallies_[index].key.compare_exchange_strong(found, key)) {
        write_name(index, kind, name);
        found = key;
      }
      if (found == key) return tallies_[index];
    }
    return tallies_[0];
  }

 private:
  static constexpr size_t most_probes = 256;

  // Opened anew each time, since the program may close descriptors that it does not know.
  void write_name(size_t index, std::string_view kind, std::string_view name) const {
    const std::string record = std::to_string(index).append(" ").append(kind).append(" ").append(name);
    const int file = open(names_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (write(file, record.c_str(), record.size() + 1) < 0) std::perror(names_.c_str());
    close(file);
  }

  Tally unmapped_{};
  std::string names_;
  std::span<Tally> tallies_{&unmapped_, 1};
};

}  // namespace

Tally& tally(std::string_view kind, std::string_view name) {
  static auto* const file = [] {
    const char* const folder = std::getenv("CLGAUGE_LAYER_FOLDER");
    return new TallyFile(folder != nullptr ? folder : "$CLGAUGE_LAYER_FOLDER");
  }();
  return file->find(kind, name);
}

}  // namespace clgauge::layer
