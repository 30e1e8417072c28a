// The speed of the functions that programs lean on, a function to a row.
#include <algorithm>

#include "families/builtin/probe.hpp"
#include "families/builtin/sample.hpp"
#include "families/builtin/tables.hpp"

namespace clgauge::builtin {
namespace {

constexpr const char* timed_file = "builtin_timed.cl";

// As the logarithm of a row's calls on a CPU, which then take some milliseconds.
enum Cost { cheap = 22, dear = 19, very_dear = 17 };

struct Timed {
  const char *name, *call, *type;
  Table* table;
  int bits;
  Cost cost;
};

constexpr Timed timed_functions[] = {{"sqrt", "sqrt(x)", "float", arithmetic_functions, 32, cheap},
                                     {"rsqrt", "rsqrt(x)", "float", arithmetic_functions, 32, cheap},
                                     {"divide", "x / y", "float", arithmetic_functions, 32, cheap},
                                     {"floor", "floor(x)", "float", arithmetic_functions, 32, cheap},
                                     {"fmod", "fmod(x, y)", "float", arithmetic_functions, 32, dear},
                                     {"exp", "exp(x)", "float", exponential_functions, 32, dear},
                                     {"log", "log(x)", "float", exponential_functions, 32, dear},
                                     {"pow", "pow(x, y)", "float", exponential_functions, 32, very_dear},
                                     {"erf", "erf(x)", "float", exponential_functions, 32, dear},
                                     {"sin", "sin(x)", "float", trigonometric_functions, 32, dear},
                                     {"cos", "cos(x)", "float", trigonometric_functions, 32, dear},
                                     {"atan2", "atan2(x, y)", "float", trigonometric_functions, 32, dear},
                                     {"tanh", "tanh(x)", "float", trigonometric_functions, 32, dear},
                                     {"native_exp", "native_exp(x)", "float", native_functions, 32, cheap},
                                     {"native_log2", "native_log2(x)", "float", native_functions, 32, cheap},
                                     {"native_sin", "native_sin(x)", "float", native_functions, 32, cheap},
                                     {"sqrt_fp64", "sqrt(x)", "double", arithmetic_functions, 64, cheap},
                                     {"divide_fp64", "x / y", "double", arithmetic_functions, 64, dear},
                                     {"exp_fp64", "exp(x)", "double", exponential_functions, 64, dear},
                                     {"log_fp64", "log(x)", "double", exponential_functions, 64, dear},
                                     {"sin_fp64", "sin(x)", "double", trigonometric_functions, 64, dear},
                                     {"mul_hi", "mul_hi(x, y)", "uint", integer_functions, 32, cheap},
                                     {"rotate", "rotate(x, y)", "uint", integer_functions, 32, cheap},
                                     {"clz", "clz(x)", "uint", integer_functions, 32, cheap},
                                     {"divide_int32", "x / y", "int", integer_functions, 32, dear},
                                     {"mul_hi_int64", "mul_hi(x, y)", "ulong", integer_functions, 64, cheap},
                                     {"divide_int64", "x / y", "ulong", integer_functions, 64, cheap}};

constexpr Timed timed_collectives[] = {
    {"sub_group_reduce_add", "sub_group_reduce_add(x)", "int", sub_group_functions, 32, dear},
    {"work_group_scan_inclusive_add", "work_group_scan_inclusive_add(x)", "int", work_group_functions, 32,
     dear}};

// Each takes another way through a driver's library or a device's units. The rest are for --full.
constexpr std::string_view timed_by_default[] = {"sqrt", "divide",    "exp",      "log",    "pow",
                                                 "sin",  "sqrt_fp64", "exp_fp64", "mul_hi", "divide_int64"};

Function function_for(const Timed& timed, const Target& target) {
  for (const Function& function : timed.table(target, timed.bits)) {
    if (function.call == timed.call && std::string_view(function.result.name) == timed.type) return function;
  }
  throw Unsupported("the device lacks {} on {}", timed.call, timed.type);
}

class Speed : public KernelWorkload<std::byte> {
 public:
  explicit Speed(const Timed& timed) : timed_(timed) {}

 private:
  static constexpr std::uint64_t chains = 4;  // CHAINS in the kernel

  void prepare() override {
    const Target target = target_of(info());
    sample_.emplace(function_for(timed_, target), Flavour::ordinary);
    const Function& function = sample_->function();
    width_ = static_cast<unsigned>(axis("width"));

    const cl_uint rounds = info().by_shape(128, 32);  // the calls in a chain
    // Whole groups, whose results are whole copies of the sample.
    const std::uint64_t least_items = lanes / chains;
    const std::uint64_t items =
        portion(divide_up(n(), least_items * chains * rounds * width_) * least_items, least_items);
    const std::uint64_t results = items * chains * width_;
    declare({.items = results * rounds,
             .item_unit = "call",
             .is_slow = timed_.cost != cheap || info().shape == Shape::cpu});
    claim_device_memory(results * function.result.bytes());
    claim_host_memory(results * function.result.bytes());

    const cl::Kernel kernel = kernel_for(function, target);
    group_size_ =
        function.is_collective() ? collective_group_size(device(), kernel) : group_size(device(), kernel);
    operands_ = buffer_with(device(), sample_->operand_bytes());
    output_ = Array<std::byte>(device(), results * function.result.bytes());
    places_ = Array<cl_uint>(device(), lanes);
    launch_ = {with_arguments(kernel, output_, places_, operands_, rounds, cl_uint{0}), items, group_size_};
  }

  [[nodiscard]] cl::Kernel kernel_for(const Function& function, const Target& target) const {
    const std::string name = fmt::format("time_{}", timed_.name);
    std::string options = fmt::format("{} {} -DNAME={} -DT={} -DWORD={}",
                                      build_options_for(timed_.table, target), device().shape_options(width_),
                                      name, timed_.type, Type::integer(timed_.bits, false).name);
    if (function.is_collective()) options += fmt::format(" -DGROUP={}", function.group_kind());
    return device().kernel_from_source(source_with(timed_file, function.call), name, options);
  }

  void check() override {
    const Function& function = sample_->function();
    if (function.is_collective()) sample_->set_places(content_of<cl_uint>(device(), places_), group_size_);
    const auto results = content_of<std::byte>(device(), output_);
    for (std::size_t at = 0; at < results.size(); at += lanes * function.result.bytes()) {
      const Finding finding = sample_->examine(std::span(results).subspan(at), width_);
      if (!finding.fault.empty()) throw Failure("{}", finding.fault);
      if (!finding.doubt.empty()) remark("far_off", finding.doubt);
    }
  }

  Timed timed_;
  std::optional<Sample> sample_;
  unsigned width_ = 1;
  std::size_t group_size_ = 1;
  cl::Buffer operands_;
  Array<cl_uint> places_;
};

void add_timed(Family& family, const Timed& timed, const Values& widths) {
  const int power = family.device().by_shape<int>(28, timed.cost);
  const bool is_default = std::ranges::contains(timed_by_default, timed.name);
  family
      .add<Speed>(
          timed.name,
          fmt::format("Work out `{}` on {} about n times, in vectors of `width`.", timed.call, timed.type),
          timed)
      .on_device_clock()
      .over("width", is_default ? Values{1} : Values{}, widths)
      .over("n", {std::uint64_t{1} << power});
}

void add_timed_rows(Family& family) {
  for (const Timed& timed : timed_functions) add_timed(family, timed, {1, 4});
  for (const Timed& timed : timed_collectives) add_timed(family, timed, {1});
}

const Registration timed_rows("builtin", 0, {timed_file}, add_timed_rows);

}  // namespace
}  // namespace clgauge::builtin
