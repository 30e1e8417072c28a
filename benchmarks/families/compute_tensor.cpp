// The peaks of NVIDIA's tensor cores.
#include "families/compute_tensor.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "opencl/programs.hpp"

namespace clgauge::compute {
namespace {

// NVIDIA's program binaries are PTX, as text. Only there can the target be changed to the one that has wgmma.
cl::Program rebuilt_for_sm_90a(const cl::Context& context, const cl::Program& program) {
  const Binary binary = binary_of(program);
  std::string ptx(binary.begin(), binary.end());
  if (!ptx.contains(".target sm_90")) throw Unsupported("the driver's binaries are not PTX for sm_90");
  boost::replace_first(ptx, ".target sm_90", ".target sm_90a");
  boost::erase_all(ptx, "//sm_90a ");
  return build_binary(context, {ptx.begin(), ptx.end()});
}

class Tensor : public TensorProblem {
 public:
  using TensorProblem::TensorProblem;

 private:
  void prepare() override {
    TensorProblem::prepare();
    constexpr const char* name = "multiply_matrices";
    cl::Kernel kernel = device().kernel("compute_tensor.cl", name,
                                        fmt::format("-DFORMAT={} -DWARPS={}", format_.code, warps()));
    if (warps() != 1)
      kernel = {rebuilt_for_sm_90a(device().context(), kernel.getInfo<CL_KERNEL_PROGRAM>()), name};

    a_ = array_of<cl_uint>(rows * words_per_line, words_from_line(0));
    b_ = array_of<cl_uint>(columns * words_per_line, words_from_line(rows));
    output_ = Array<cl_uint>(device(), groups_ * group);
    launch_ = {with_arguments(kernel, output_, a_, b_, rounds_), groups_ * group, group};
  }

  void submit() override { enqueue(launch_); }
  void poison() override { output_.poison(); }
  void check() override { output_.expect(digest_at()); }

  Array<cl_uint> a_, b_, output_;
  Launch launch_;
};

void add_tensor_rows(Family& family) {
  for (const TensorFormat& format : tensor_formats) {
    const std::string name = fmt::format("tensor_{}", format.name);
    const std::string description = fmt::format(
        "About n multiply-adds of {} on NVIDIA's tensor cores, by mma.sync on 1 warp or by wgmma on 4.",
        format.name);
    Variant& variant =
        over_tensor_sizes(family.add<Tensor>(name, description, format), family.device()).peak_of(name);
    if (ptx_capability(family.device()) == hopper) variant.spare("(bf16|tf32|int8)/device/warps:1/");
  }
}

const Registration tensor_rows("compute", 0, {"compute_tensor.cl"}, add_tensor_rows);

}  // namespace
}  // namespace clgauge::compute
