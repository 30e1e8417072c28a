#include "replay/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "replay/build_options.hpp"
#include "replay/files.hpp"
#include "support/errors.hpp"

namespace clgauge::replay {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::json;

constexpr std::string_view workload_keys[] = {
    "kernel",       "kernel_name", "kernel_label",  "global",
    "local",        "offset",      "build_options", "link",
    "link_options", "args",        "memory",        "expect",
    "varies",       "allow",       "tolerance",     "absolute_tolerance",
    "parameters",   "captured_on", "device_share"};

// Whose items are values of their own, as if the flag were repeated.
constexpr std::string_view list_keys[] = {"link",   "link_options", "args",  "memory",
                                          "expect", "varies",       "allow", "parameters"};

std::string anchored(const std::string& name, const std::string& value, const fs::path& folder) {
  if (name == "kernel" || name == "link") return path_from(folder, value).string();
  if (name == "build_options" || name == "link_options") {
    const BuildOptions options(value);
    std::string text = options.others;
    for (const auto& include : options.include_folders) {
      text += fmt::format(" -I\"{}\"", path_from(folder, include).string());
    }
    return text;
  }
  const std::string_view marker = ":file:";
  const std::size_t found = value.find(marker);
  if (found == std::string::npos) return value;
  const std::size_t start = found + marker.size();
  return value.substr(0, start) + path_from(folder, value.substr(start)).string();
}

KernelSettings anchored(KernelSettings settings, const fs::path& folder) {
  for (auto& [name, values] : settings) {
    for (auto& value : values) value = anchored(name, value, folder);
  }
  return settings;
}

Json parse_object(const std::string& text) {
  std::set<std::string> keys;
  const auto check_key = [&](int depth, Json::parse_event_t event, const Json& key) {
    if (event != Json::parse_event_t::key || depth != 1) return true;
    if (!std::ranges::contains(workload_keys, key.get<std::string>())) {
      throw UsageError("{:.80} is no key of a workload file; these are: {}", key.dump(),
                       fmt::join(workload_keys, ", "));
    }
    if (!keys.insert(key.get<std::string>()).second) throw UsageError("{} stands twice", key.dump());
    return true;
  };
  Json object = Json::parse(text, check_key, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  if (!object.contains("kernel"))
    throw UsageError("it needs an object with the key \"kernel\", the code's file");
  return object;
}

std::vector<std::string> texts_of(const std::string& key, const Json& value) {
  const auto text_of = [&](const Json& item) {
    if (!item.is_string() && !item.is_number()) {
      throw UsageError("\"{}\" takes text or a number, as its flag does; found: {}", key, item.type_name());
    }
    return item.is_string() ? item.get<std::string>() : item.dump();
  };
  if (!value.is_array()) return {text_of(value)};
  std::vector<std::string> texts;
  for (const Json& item : value) texts.push_back(text_of(item));
  if (std::ranges::contains(list_keys, key)) return texts;
  return {fmt::to_string(fmt::join(texts, key == "global" || key == "local" || key == "offset" ? "x" : " "))};
}

KernelSettings read_workload(const fs::path& file) {
  const std::string text = as_text(read_file(file));
  KernelSettings settings;
  try {
    const Json object = parse_object(text);
    for (const auto& [key, value] : object.items())
      settings[key == "args" ? "arg" : key] = texts_of(key, value);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // after the library's "[code] "
    throw UsageError("{} is no valid JSON: {:.300}", file.string(), message.substr(message.find(' ') + 1));
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", file.string(), error.what());
  }
  return anchored(settings, file.parent_path());
}

}  // namespace

Settings::Settings(const std::string& file, const KernelSettings& flags)
    : values_(anchored(flags, fs::current_path())) {
  if (file.empty()) throw UsageError("--kernel needs a file's name");
  const fs::path path = fs::absolute(file);
  values_.merge(boost::iends_with(file, ".json") ? read_workload(path)
                                                 : KernelSettings{{"kernel", {path.string()}}});
}

std::string Settings::one(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? "" : values.back();
}

std::vector<std::string> Settings::all(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> repeatable_flags(const std::vector<std::string>& files,
                                          const KernelSettings& flags) {
  std::vector<std::string> again;
  again.reserve(files.size());
  for (const auto& file : files) again.push_back("--kernel=" + fs::absolute(file).string());
  for (const auto& [name, values] : anchored(flags, fs::current_path())) {
    for (const auto& value : values) again.push_back(fmt::format("--{}={}", name, value));
  }
  return again;
}

}  // namespace clgauge::replay
