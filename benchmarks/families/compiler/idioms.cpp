// Functions written by hand, in the ways of writing C that compilers have got wrong.
#include <fmt/ranges.h>

#include "measure/workload.hpp"
#include "opencl/language.hpp"

namespace clgauge::idioms {
namespace {

using uchar = cl_uchar;
using ushort = cl_ushort;
using uint = cl_uint;
using ulong = cl_ulong;
using slong = cl_long;
#include "../../../kernels/compiler_idioms.cl"

struct Idiom {
  const char* name;
  uint (*function)(uint x, uint y);
};

#define WITH_NAME(idiom) {#idiom, idiom},
constexpr Idiom all_idioms[] = {FOR_EACH_IDIOM(WITH_NAME)};

constexpr std::size_t items = 1024, global_offset = 1000;
constexpr uchar before = 201;
constexpr cl_short after = -12345;

// The first work-items get all pairs of these, at which sums carry and signs turn.
constexpr uint edges[] = {0, 1, 0x7F, 0x80, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};

uint operand_at(std::uint64_t index) {
  const std::uint64_t item = index / 2, count = std::size(edges);
  return item < count * count ? edges[index % 2 == 0 ? item % count : item / count] : random_word(index);
}

enum class Build { plain, unoptimised, newest_language };

class Idioms : public KernelWorkload<uint> {
 public:
  explicit Idioms(Build build) : build_(build) {}

 private:
  [[nodiscard]] std::string options() const {
    if (build_ == Build::plain) return "";
    return build_ == Build::unoptimised ? "-cl-opt-disable" : "-cl-std=" + newest_language(info());
  }

  void prepare() override {
    if (info().handle.getInfo<CL_DEVICE_PROFILE>() != "FULL_PROFILE")
      throw Unsupported("needs the full profile's long and rounding");
    operands_ = array_of<uint>(2 * items, operand_at);
    output_ = Array<uint>(device(), (std::size(all_idioms) + 1) * items);
    kernel_ = with_arguments(device().kernel("compiler_idioms.cl", "idioms", "-w " + options()), output_,
                             before, mixed_table[0], after, operands_);
  }

  void submit() override { queue().enqueueNDRangeKernel(kernel_, global_offset, items); }

  void check() override {
    std::vector<uint> results(output_.size());
    queue().enqueueReadBuffer(output_.buffer(), CL_TRUE, 0, output_.bytes(), results.data());
    std::vector<std::string> faults;
    for (std::size_t slot = 0; slot <= std::size(all_idioms); ++slot) {
      for (std::size_t item = 0; item < items; ++item) {
        const uint x = operand_at(2 * item), y = operand_at(2 * item + 1),
                   result = results[slot * items + item];
        const bool is_idiom = slot < std::size(all_idioms);
        const uint expected = is_idiom ? all_idioms[slot].function(x, y) : digest_of_arguments(item);
        if (result == expected) continue;
        const std::string call = is_idiom ? fmt::format("{}({}, {})", all_idioms[slot].name, x, y)
                                          : "the digest of the kernel's arguments and global id";
        faults.push_back(fmt::format("wrong answer: {} gives {}, expected {}", call, result, expected));
        break;
      }
    }
    if (!faults.empty()) throw Failure("{}", fmt::join(faults, "\n"));
  }

  static uint digest_of_arguments(std::size_t item) {
    return stirred(digest_of(mixed_table[0]), static_cast<uint>(before + after + global_offset + item));
  }

  Build build_;
  cl::Kernel kernel_;
  Array<uint> operands_;
};

void add_idiom_rows(Family& family) {
  const auto add = [&](const char* name, Build build, const char* how) {
    const auto description =
        fmt::format("Check goto, switch, carries, calls, structs and private pointers, built {}.", how);
    family.add<Idioms>(name, description, build).check_only();
  };
  add("idioms", Build::plain, "without options");
  add("idioms_unoptimised", Build::unoptimised, "with -cl-opt-disable");
  add("idioms_newest", Build::newest_language, "as the device's newest OpenCL C");
}

const Registration idiom_rows("compiler", 0, {"compiler_idioms.cl"}, add_idiom_rows);

}  // namespace
}  // namespace clgauge::idioms
