#include "families/compiler/evidence.hpp"

#include <algorithm>
#include <sstream>

#include "families/compiler/cases.hpp"
#include "families/compiler/print.hpp"
#include "families/compiler/shrink.hpp"
#include "platform/os.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clgauge::compiler {
namespace {

// With the row's own build in it. The recorder gives up on a row after 60.
constexpr const char* default_shrink_seconds = "25";

double shrink_seconds() {
  const std::string setting = os::environment("CLGAUGE_SHRINK_SECONDS", default_shrink_seconds);
  std::istringstream text(setting);
  if (double seconds = 0; text >> seconds && text.eof() && seconds >= 0) return seconds;
  throw UsageError("CLGAUGE_SHRINK_SECONDS is '{}', and no number of seconds", setting);
}

std::string case_name(const Kernel& kernel, const Hash& identity) {
  return fmt::format("seed-{}-{:.8}", kernel.seed, identity.hex());
}

// A fault's files. The name holds the driver, since another may go wrong in another part of the kernel.
struct Evidence {
  Evidence(const DeviceInfo& device, Fault found) : fault(std::move(found)) {
    Hash identity;
    identity.add(fault.subject.program)
        .add(device.name)
        .add(device.platform_version)
        .add(device.driver_version);
    name = case_name(fault.subject.kernel, identity);
  }

  [[nodiscard]] std::filesystem::path whole() const { return case_path(name); }
  [[nodiscard]] std::filesystem::path shrunk() const { return case_path(name + "-shrunk"); }

  Fault fault;
  std::string name;
  bool is_new = false, is_saved = false;
  std::string remark;
};

void save_shrunk(const Device& device, Evidence& evidence, const Stopwatch& step) {
  const auto has_time = [&, limit = shrink_seconds()] { return step.seconds() < limit; };
  const auto fails_alike = [&](const Kernel& kernel) {
    const std::vector<Fault> faults = build_and_run(device, {kernel}, 0).faults;
    return !faults.empty() && faults.front().kind == evidence.fault.kind;
  };
  // After a failed call the context may be lost, and then any kernel would seem to fail.
  if (evidence.fault.kind == Fault::Kind::failed_call || !has_time()) return;

  // If a smaller kernel crashes the driver, this is all that the user gets.
  const Kernel& kernel = evidence.fault.subject.kernel;
  fmt::print(stderr, "Seed {} failed; shrinking {}\n", kernel.seed, printable(evidence.whole().string()));
  if (!fails_alike(kernel)) {
    evidence.remark = "; it passed when built and run alone";
    return;
  }
  const Kernel smallest = shrink(kernel, fails_alike, has_time);
  save_case(evidence.shrunk(), smallest, source_of(smallest));
}

// Trouble with the files must not take the place of the driver's fault in the message.
template <typename Function>
void remarking_on_trouble(Evidence& evidence, const char* consequence, const Function& work) {
  try {
    work();
  } catch (const std::exception& error) {
    evidence.remark = fmt::format("; {}: {}", consequence, describe(error));
  }
}

// The rest of a fault's text is a compiler's log.
std::string line_for(const Evidence& evidence) {
  const std::string_view text = evidence.fault.text;
  const std::size_t log = std::min(text.find('\n'), text.size());
  std::string place;
  if (evidence.is_saved) {
    place = exists(evidence.shrunk()) ? "; shrunk in " + evidence.shrunk().string()
                                      : "; saved in " + evidence.whole().string();
  }
  return fmt::format("seed {}: {}{}{}{}", evidence.fault.subject.kernel.seed, text.substr(0, log), place,
                     evidence.remark, text.substr(log));
}

}  // namespace

std::string report_faults(const Device& device, std::vector<Fault> faults, const Stopwatch& step) {
  // The shortest kernel is the likeliest to get small in time.
  std::ranges::stable_sort(faults, {},
                           [](const Fault& fault) { return source_of(fault.subject.kernel).size(); });

  std::vector<Evidence> all;
  for (Fault& fault : faults) {
    Evidence& evidence = all.emplace_back(device.info(), std::move(fault));
    remarking_on_trouble(evidence, "not saved", [&] {
      evidence.is_new =
          save_case(evidence.whole(), evidence.fault.subject.kernel, evidence.fault.subject.program);
      evidence.is_saved = true;
    });
  }
  // Only the first process to meet a fault pays for shrinking it, or dies of that.
  std::string message;
  for (Evidence& evidence : all) {
    if (evidence.is_new)
      remarking_on_trouble(evidence, "not shrunk", [&] { save_shrunk(device, evidence, step); });
    message += (message.empty() ? "" : "\n") + line_for(evidence);
  }
  return message;
}

void save_in_advance(const std::vector<Kernel>& kernels) {
  if (os::environment("CLGAUGE_SAVE_ALL") != "1") return;
  for (const Kernel& kernel : kernels) {
    const std::string source = source_of(kernel);
    save_case(case_path(case_name(kernel, Hash().add(source))), kernel, source);
  }
}

}  // namespace clgauge::compiler
