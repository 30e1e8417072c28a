// Launches in one, two and three dimensions.
#include <cmath>
#include <set>
#include <sstream>

#include "measure/workload.hpp"
#include "opencl/later_calls.hpp"
#include "platform/os.hpp"

namespace clgauge::ndrange {
namespace {

struct Extent {
  std::size_t x = 1, y = 1, z = 1;
};

std::size_t largest_divisor_to_root(std::size_t value, int degree) {
  auto divisor = static_cast<std::size_t>(std::pow(static_cast<double>(value) + 0.5, 1.0 / degree));
  while (value % divisor != 0) --divisor;
  return divisor;
}

// As near to a square or a cube as n allows: 24 gives 4x3x2, and 2^24 gives 256x256x256.
Extent extent_of(std::uint64_t n, unsigned dimensions) {
  if (n >= std::uint64_t{1} << 32) throw Unsupported("a record holds 32 bits of x");
  Extent extent;
  if (dimensions == 3) extent.z = largest_divisor_to_root(n, 3);
  if (dimensions >= 2) extent.y = largest_divisor_to_root(n / extent.z, 2);
  extent.x = n / extent.z / extent.y;
  return extent;
}

template <typename Visit>
void triple_loop(const Extent& extent, const Visit& visit) {
  for (cl_ulong z = 0; z < extent.z; ++z) {
    for (cl_ulong y = 0; y < extent.y; ++y) {
      for (cl_ulong x = 0; x < extent.x; ++x) visit(x, y, z);
    }
  }
}

cl_ulong record_of(cl_ulong x, cl_ulong y, cl_ulong z) { return x | y << 32 | z << 48; }

void record_on_host(const Extent& extent, cl_ulong* records) {
  triple_loop(extent, [&](cl_ulong x, cl_ulong y, cl_ulong z) { *records++ = record_of(x, y, z); });
}

Work work_of(std::uint64_t n) {
  return {.working_set = n * sizeof(cl_ulong), .items = n, .item_unit = "item"};
}

class OnDevice : public KernelWorkload<cl_ulong> {
 public:
  explicit OnDevice(unsigned dimensions) : dimensions_(dimensions) {}

 private:
  void prepare() override {
    allow_smaller_n(1 << 15);
    const Extent extent = extent_of(n(), dimensions_);
    declare(work_of(n()));
    output_ = Array<cl_ulong>(device(), n());
    claim_host_memory(output_.bytes() * (info().shares_host_memory ? 2 : 1));
    expected_.resize(n());
    record_on_host(extent, expected_.data());

    const std::array ranges = {cl::NDRange(extent.x), cl::NDRange(extent.x, extent.y),
                               cl::NDRange(extent.x, extent.y, extent.z)};
    const cl::Kernel kernel = device().kernel("ndrange.cl", "record_coordinates", "-Werror -cl-std=CL1.1");
    launch_ = {with_arguments(kernel, output_), ranges.at(dimensions_ - 1)};
  }

  void check() override {
    output_.expect([&](std::uint64_t i) { return expected_[i]; });
  }

  unsigned dimensions_;
  std::vector<cl_ulong> expected_;
};

class Printing : public Workload {
  static constexpr Extent extent = {4, 3, 2};

  void prepare() override {
    require_passage("printf");
    launch_ = {device().kernel("ndrange_printf.cl", "print_coordinates"), {extent.x, extent.y, extent.z}};
  }

  void submit() override { enqueue(launch_); }
  void after_trial() override { printed_ = output_.take(); }
  void poison() override { printed_.clear(); }

  // Work-items print in any order.
  void check() override {
    std::multiset<std::string> lines;
    std::istringstream text(printed_);
    for (std::string line; std::getline(text, line);) lines.insert(line);
    triple_loop(extent, [&](cl_ulong x, cl_ulong y, cl_ulong z) {
      if (!lines.extract(fmt::format("{} {} {}", x, y, z))) {
        throw Failure("wrong answer: work-item ({}, {}, {}) did not print its line", x, y, z);
      }
    });
    if (!lines.empty()) throw Failure("wrong answer: {} lines too many were printed", lines.size());
  }

  os::CapturedOutput output_;
  std::string printed_;
  Launch launch_;
};

class OnHost : public Workload {
  void prepare() override {
    extent_ = extent_of(n(), 3);
    declare(work_of(n()));
    records_.resize(n());
  }

  void submit() override { record_on_host(extent_, records_.data()); }
  void poison() override { poison_values<cl_ulong>(records_); }

  // By other arithmetic than the loop's.
  void check() override {
    expect(std::span(records_), [&](std::uint64_t i) {
      return record_of(i % extent_.x, i / extent_.x % extent_.y, i / extent_.x / extent_.y);
    });
  }

  Extent extent_;
  std::vector<cl_ulong> records_;
};

void add_rows(Family& family) {
  const Values sizes = {24, 1 << 15, 1 << 24};
  const Values all_sizes = powers_of_two(9, 24, 3);
  family
      .add<OnDevice>("1d", "Each of n work-items records its coordinates; the driver picks the local size.",
                     1)
      .over("n", sizes, all_sizes)
      .spare("n:(32768|16777216)$");
  family.add<OnDevice>("2d", "Work-items record their coordinates in a rectangle, from 6x4 to 4096x4096.", 2)
      .over("n", sizes, all_sizes)
      .spare("n:(24|16777216)$");
  family.add<OnDevice>("3d", "Work-items record their coordinates in a box, from 4x3x2 to 256x256x256.", 3)
      .over("n", sizes, all_sizes)
      .spare("n:(24|32768)$");
  family.add<Printing>("printf", "Each of 4x3x2 work-items prints its coordinates.");
  family.add<OnHost>("host", "A triple loop records the coordinates in a box, on one core of the host.")
      .over("n", sizes, all_sizes)
      .spare();
}

const Registration registration("ndrange", 1, {"ndrange.cl", "ndrange_printf.cl"}, add_rows);

}  // namespace
}  // namespace clgauge::ndrange
