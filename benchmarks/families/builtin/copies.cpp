// The functions that only move data: vloadn, vstoren and the asynchronous copies.
#include <algorithm>

#include "families/builtin/inputs.hpp"
#include "families/builtin/probe.hpp"

namespace clgauge::builtin {
namespace {

constexpr const char* copies_file = "builtin_copies.cl";

// In the order of the kernel's slots.
std::vector<std::string> ways_to_copy() {
  std::vector<std::string> ways;
  for (const unsigned width : {2, 3, 4, 8, 16}) {
    ways.push_back(fmt::format("vload{0} and vstore{0} through private and local memory", width));
    ways.push_back(fmt::format("vload{} from constant memory", width));
  }
  for (const char* function : {"async_work_group_copy", "async_work_group_strided_copy"}) {
    for (const char* space : {"local", "global"})
      ways.push_back(fmt::format("{} to {} memory", function, space));
  }
  return ways;
}

class CopyCheck : public KernelWorkload<std::byte> {
  [[nodiscard]] Type type() const { return Type::integer(static_cast<int>(axis("bits")), false); }

  void prepare() override {
    if (target_of(info()).integers(type().bits).empty())
      throw Unsupported("the device lacks {}", type().name);
    const cl::Kernel kernel =
        device().kernel_from_source(source_with(copies_file, type().name), "copy_all_ways", "-w");
    input_ = generated<std::byte>((1 + lanes) * type().bytes(),
                                  [](auto i) { return random_below(poison_byte, i); });
    source_ = buffer_with(device(), input_);
    output_ = Array<std::byte>(device(), (1 + ways_.size() * lanes) * type().bytes());
    launch_ = {with_arguments(kernel, output_, source_, source_), lanes,
               collective_group_size(device(), kernel)};
  }

  void check() override {
    const auto output = content_of<std::byte>(device(), output_);
    std::vector<Fault> faults;
    for (std::size_t slot = 0; slot < ways_.size(); ++slot) {
      for (std::size_t i = 1; i <= lanes; ++i) {
        const Real given = type().load(output, slot * lanes + i), expected = type().load(input_, i);
        if (given == expected) continue;
        faults.push_back(
            {ways_[slot],
             fmt::format("wrong answer: {}, on {}, gives {} in element {}, expected {}", ways_[slot],
                         type().name, type().text(given), i, type().text(expected))});
        break;
      }
    }
    fail_on(faults, ways_.size());
  }

  std::vector<std::string> ways_ = ways_to_copy();
  std::vector<std::byte> input_;
  cl::Buffer source_;
};

void add_copy_checks(Family& family) {
  family
      .add<CopyCheck>("copy",
                      "Check vloadn and vstoren in each address space, and the asynchronous copies, on types "
                      "of `bits` bits.")
      .check_only()
      .over("bits", {32}, {8, 16, 64});
}

const Registration copy_checks("builtin", 0, {copies_file}, add_copy_checks);

}  // namespace
}  // namespace clgauge::builtin
