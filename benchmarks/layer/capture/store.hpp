// The capture's folder, which all the program's processes write to. All of these throw Refusal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::layer::capture {

// Keys of a workload file with their values. A key whose value is a list is repeated.
using Record = std::vector<std::pair<std::string, std::string>>;

// Keeps the bytes under their hash, unless they are there already. Gives the path from the capture's folder.
std::string store(std::string_view folder, std::string_view bytes, std::string_view suffix);
std::string stored(const std::string& path);

// Before reading what could never be stored.
void require_room(std::uint64_t bytes);

void write_record(const std::string& name, const Record& record);
std::optional<Record> read_record(const std::string& name);

}  // namespace clgauge::layer::capture
