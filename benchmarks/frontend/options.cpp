// We parse Google Benchmark's flags too: their spelling differs between its versions, it has no getters for
// them, and it exits 0 on some mistakes.
#include "frontend/options.hpp"

#include <CLI/CLI.hpp>
#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>

#include "support/errors.hpp"
#include "support/units.hpp"

namespace clgauge {
namespace {

constexpr std::size_t max_sizes = 256;
constexpr int max_repetitions = 10'000;
constexpr double max_seconds = 3600;
constexpr double summary_seconds = 0.005;  // for each row

// The flags of this group go into the record, so that a row can be run again as it was.
const char* const measurement_group = "Measurement";

const char* const examples = R"(Examples:
  bench --summary
  bench --benchmark_filter=count
  bench --device=cpu --sizes=1000,64Ki,1e6 --benchmark_filter=vector_add
  bench --benchmark_out=result.json
  bench --kernel=examples/saxpy.json
  bench --kernel=examples/saxpy.cl --global=1Mi --arg=float:2 \
    --arg='float[1Mi]:ramp' --arg='float[1Mi]:1' --expect=y:ramp:1,2

VALUES is a number, a list such as 1,2,3, ramp[:START[,STEP]],
random[:SEED[,LOW,HIGH]], or file:PATH of raw little-endian values.

Exit 0: every row was right, or skipped with a reason.
Exit 1: a wrong answer or a failed call.
Exit 2: bad usage, no device, no row selected, or an unwritable output.)";

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  for (auto& part : parts) boost::trim(part);
  return parts;
}

void add_sizes(Values& sizes, const std::string& text) {
  for (const auto& part : comma_separated(text)) sizes.push_back(parse_size(part));
  if (sizes.size() > max_sizes) throw UsageError("--sizes takes at most {} sizes", max_sizes);
}

std::size_t parse_trials(const std::string& text) {
  std::int64_t trials = 0;
  if (boost::conversion::try_lexical_convert(text, trials) && trials >= 1 &&
      trials <= std::int64_t{max_trials}) {
    return static_cast<std::size_t>(trials);
  }
  throw UsageError("'{}' is no number of trials: give a whole number from 1 to {}", text, max_trials);
}

double parse_seconds(const std::string& text) {
  double seconds = 0;
  const std::string number = text.ends_with('s') ? text.substr(0, text.size() - 1) : text;
  if (boost::conversion::try_lexical_convert(number, seconds) && seconds >= 0 && seconds <= max_seconds) {
    return seconds;
  }
  throw UsageError("'{}' is no time: give seconds from 0 to {}, such as 0.5 or 0.5s", text, max_seconds);
}

void set_budget(Budget& budget, const std::string& text) {
  if (text.ends_with('x')) {
    budget.trials = parse_trials(text.substr(0, text.size() - 1));
  } else {
    budget.seconds = parse_seconds(text);
  }
}

void add_context(std::map<std::string, std::string>& context, const std::string& text) {
  for (const auto& pair : comma_separated(text)) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError("--benchmark_context takes KEY=VALUE pairs, not '{}'", pair);
    }
    context[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
}

// `use` gets the value of each occurrence.
CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& value_name,
                      const std::string& help, const std::function<void(const std::string&)>& use) {
  return app.add_option(name, help)->type_name(value_name)->each(use);
}

CLI::Option* add_format(CLI::App& app, const std::string& name, const std::string& help, Format& format) {
  static const std::map<std::string, Format> formats = {
      {"console", Format::console}, {"json", Format::json}, {"csv", Format::csv}};
  return app
      .add_option_function<std::string>(
          name, [&](const std::string& text) { format = formats.at(text); }, help)
      ->check(CLI::IsMember(formats));
}

void add_choice_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("What to run");
  app.add_flag("--list_devices", options.list_devices, "List devices, and drivers that fail");
  app.add_option("--device", options.device, "An index, id, gpu, cpu or part of a name");
  app.add_option("--benchmark_filter", options.filter, "A regex of rows; a leading - excludes");
  app.add_flag("--benchmark_list_tests", options.list_rows, "List the selected rows");
  app.add_flag("--catalogue", options.catalogue, "Describe every variant, in Markdown");
}

void add_measurement_flags(CLI::App& app, Options& options) {
  Budget& budget = options.budget;
  app.option_defaults()->group(measurement_group);
  app.add_flag("--summary", options.summary_only, "Only the headline figures, quickly");
  add_text(app, "--sizes", "LIST", "Values of n, such as 1000,64Ki,1e6",
           [&](const std::string& text) { add_sizes(options.sweep.sizes, text); });
  app.add_flag("--full", options.sweep.full, "Sweep all sizes and widths");
  app.add_flag("--cold_cache", options.sweep.cold_cache, "Add rows that start with a cold cache");
  add_text(app, "--shape", "gpu|cpu", "Kernels and sizes for this device class",
           [&](const std::string& text) {
             if (text != "gpu" && text != "cpu") throw UsageError("--shape is gpu or cpu, not '{}'", text);
             options.shape = text == "gpu" ? Shape::gpu : Shape::cpu;
           });
  add_text(app, "--benchmark_min_time", "SECONDS",
           fmt::format("Each row's measuring time [{}]", budget.seconds),
           [&](const std::string& text) { set_budget(budget, text); });
  add_text(app, "--trials", "N", "Timed trials, in place of that time",
           [&](const std::string& text) { budget.trials = parse_trials(text); });
  add_text(app, "--benchmark_min_warmup_time", "SECONDS", "Warm up for at least this long",
           [&](const std::string& text) { budget.min_warm_up_seconds = parse_seconds(text); });
  app.add_option("--benchmark_repetitions", options.repetitions, "Measure each row this often")
      ->check(CLI::Range(1, max_repetitions).description(""));
  app.add_flag("--benchmark_enable_random_interleaving", options.interleave, "Shuffle the repetitions");
  app.add_flag_callback(
      "--benchmark_dry_run", [&] { budget = {.seconds = 0, .trials = 1, .has_warm_up = false}; },
      "One checked trial a row");
}

void add_kernel_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Your own kernel");
  const auto add_kernel = [&](const std::string& text) { options.kernels.files.push_back(text); };
  CLI::Option* kernel = add_text(app, "--kernel", "FILE",
                                 "OpenCL C, SPIR-V, binary, .json,\nor a capture's folder", add_kernel);
  const auto add_setting = [&](const std::string& name, const char* value_name, const char* help) {
    add_text(app, "--" + name, value_name, help,
             [&options, name](const std::string& text) { options.kernels.flags[name].push_back(text); });
  };
  add_setting("kernel_name", "NAME", "Which kernel, if there are several");
  add_setting("kernel_label", "NAME", "The rows' name [the kernel's]");
  add_setting("global", "SIZE", "Work-items: 1Mi, 1920x1080, ...");
  add_setting("local", "SIZE", "The work-group [left to the driver]");
  add_setting("offset", "SIZE", "The first work-item's ids [0]");
  add_setting("build_options", "TEXT", "For the compiler");
  add_setting("link", "FILE", "A source to compile apart and link");
  add_setting("link_options", "TEXT", "For each of those [--build_options]");
  add_setting(
      "arg", "ARGUMENT",
      "One a parameter: TYPE:VALUES,\nTYPE[N]:VALUES, TYPE[N] for output,\nlocal:TYPE[N], sampler:linear,\n"
      "image2d[WxH,rgba,float]:VALUES, ...");
  add_setting("memory", "NAME:ARGUMENT", "A buffer that arguments are parts of");
  add_setting("expect", "PARAMETER:VALUES", "A buffer's right content");
  add_setting("varies", "PARAMETER", "An output that differs at each launch");
  add_setting("allow", "WHAT", "rounding, relaxed_math or any_order");
  add_setting("tolerance", "X", "Error allowed, relative [0]");
  add_setting("absolute_tolerance", "X", "Error allowed on top of that [0]");
  add_text(app, "--save_binary", "FILE", "Write the driver's binary",
           [&](const std::string& text) { options.kernels.save_binary = text; });
  app.final_callback([&options, kernel] {
    if (kernel->empty() && (!options.kernels.flags.empty() || !options.kernels.save_binary.empty())) {
      throw UsageError("--{} needs --kernel=FILE", options.kernels.save_binary.empty()
                                                       ? options.kernels.flags.begin()->first
                                                       : "save_binary");
    }
  });
}

void add_output_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Output");
  add_text(app, "--benchmark_out", "FILE", "Write the results here too",
           [&](const std::string& text) { options.out = text; });
  add_format(app, "--benchmark_out_format", "The file's format [json]", options.out_format);
  add_format(app, "--benchmark_format", "Standard output's format [console]", options.format);
  app.add_option("--benchmark_time_unit", options.time_unit, "For JSON and CSV [ns]")
      ->check(CLI::IsMember({"ns", "us", "ms", "s"}));
  add_text(app, "--benchmark_context", "KEY=VALUE,...", "Add to the record",
           [&](const std::string& text) { add_context(options.context, text); });
  app.add_flag("--benchmark_report_aggregates_only", options.report_aggregates_only,
               "Leave out the repetitions");
  app.add_flag("--benchmark_display_aggregates_only", options.display_aggregates_only,
               "The same, but not in the file");
  app.add_option("--benchmark_color", options.color, "auto, true or false");
  app.add_flag("--benchmark_counters_tabular")->description("They always are");
}

void add_steering_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("For recorders");
  add_text(app, "--rows", "FILE", "Run the rows named here, in order",
           [&](const std::string& text) { options.rows_file = text; });
  add_text(app, "--progress", "FILE", "Append a JSON line at each step",
           [&](const std::string& text) { options.progress_file = text; });
  add_text(app, "--kernel_cache", "DIR", "Keep the driver's kernel cache here",
           [&](const std::string& text) { options.kernel_cache = text; });
  app.add_flag("--lifeline", options.has_lifeline, "End when standard input is closed");
  app.add_flag("--serve", options.serves_turns, "Take turns as standard input commands");
}

void refuse_conflicts_with_kernels(const Options& options) {
  if (!options.sweep.sizes.empty()) throw UsageError("--sizes does not apply to --kernel: give --global");
  if (options.sweep.cold_cache) throw UsageError("--cold_cache does not apply to --kernel");
  const auto place = [](const std::filesystem::path& path) { return weakly_canonical(absolute(path)); };
  const std::filesystem::path& binary = options.kernels.save_binary;
  if (!options.out.empty() && !binary.empty() && place(options.out) == place(binary)) {
    throw UsageError("--save_binary and --benchmark_out name the same file");
  }
}

void fit_to_summary(Options& options, const CLI::App& app) {
  for (const char* flag : {"--sizes", "--cold_cache", "--kernel"}) {
    if (app.count(flag) != 0) throw UsageError("{} does not apply to --summary", flag);
  }
  if (app.count("--benchmark_min_time") == 0)
    options.budget.seconds = std::min(options.budget.seconds, summary_seconds);
}

std::vector<std::string> measurement_arguments(const CLI::App& app) {
  std::vector<std::string> arguments;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group() != measurement_group) continue;
    for (const auto& value : option->results()) {
      const bool is_bare = option->get_expected_max() == 0 && value == "true";
      arguments.push_back(is_bare ? option->get_name() : fmt::format("{}={}", option->get_name(), value));
    }
  }
  return arguments;
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  options.executable = argv[0];
  CLI::App app("Time an OpenCL device and its driver, and check every answer.", "bench");
  app.footer(examples);
  app.get_formatter()->column_width(40);
  app.set_version_flag("--version", "bench " CLGAUGE_VERSION);
  app.option_defaults()->take_last();
  add_choice_flags(app, options);
  add_measurement_flags(app, options);
  add_kernel_flags(app, options);
  add_output_flags(app, options);
  add_steering_flags(app, options);

  // As in Google Benchmark, BENCHMARK_FILTER stands in for --benchmark_filter, and so on.
  for (CLI::Option* option : app.get_options()) {
    const std::string name = option->get_single_name();
    if (name.starts_with("benchmark_")) option->envname(boost::to_upper_copy(name));
  }
  app.get_formatter()->label("Env", "or");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{} (see --help)", error.what());
  }
  if (options.summary_only) fit_to_summary(options, app);
  if (!options.kernels.files.empty()) refuse_conflicts_with_kernels(options);
  options.kernels.is_recorded = options.has_lifeline;
  options.arguments = measurement_arguments(app);
  return options;
}

}  // namespace clgauge
