#include "families/builtin/call_probe.hpp"

#include "families/builtin/sample.hpp"

namespace clgauge::builtin {
namespace {

// One function at several widths, each with its own slot of results.
class CallProbe : public Probe {
 public:
  CallProbe(const Device& device, const Function& function, Flavour flavour, std::vector<unsigned> widths)
      : device_(device),
        sample_(function, flavour),
        widths_(std::move(widths)),
        operands_(buffer_with(device, sample_.operand_bytes())),
        results_(device, widths_.size() * slot_bytes) {
    if (function.is_collective()) places_ = Array<cl_uint>(device, lanes);
  }

 private:
  [[nodiscard]] const Function& function() const { return sample_.function(); }
  [[nodiscard]] std::string call() const override { return function().call_at(1); }
  [[nodiscard]] std::string type_name() const override { return function().operands[0].type.name; }

  // PoCL 7.1's compiler aborts on a switch over many sub-group functions, which would hide them all.
  [[nodiscard]] bool needs_own_kernel() const override { return function().scope == Scope::sub_group; }

  [[nodiscard]] std::string code() const override {
    std::string text = fmt::format("typedef {} T;\n", type_name());
    if (function().is_collective())
      text += fmt::format("places[item] = PLACE_IN({});\n", function().group_kind());
    for (std::size_t slot = 0; slot < widths_.size(); ++slot) text += code_for(slot, widths_[slot]);
    return text;
  }

  [[nodiscard]] std::string code_for(std::size_t slot, unsigned width) const {
    const Function& f = function();
    // Without a condition at width 1, so that a compiler sees all work-items reach a collective function.
    std::string text = width == 1 ? "{\n" : fmt::format("if (item < LANES / {}) {{\n", width);
    for (std::size_t k = 0; k < f.operands.size(); ++k) {
      const char* type = f.operands[k].type.name;
      text += fmt::format("  const {} {} = vload{}(item, OPERAND({}, {}));\n", vector_name(type, width),
                          operand_names[k], width, type, k);
    }
    text += fmt::format("  typedef {} V;\n  V other;\n  {} other_int;\n  global {}* results = RESULTS({});\n",
                        vector_name(f.operands[0].type.name, width), vector_name("int", width), f.result.name,
                        slot);
    const std::string call = f.call_at(width);
    if (call.contains("results")) return text + fmt::format("  {};\n}}\n", call);
    return text + fmt::format("  vstore{}(({})({}), item, results);\n}}\n", width,
                              vector_name(f.result.name, width), call);
  }

  void enqueue(cl::Kernel& kernel, const cl::CommandQueue& queue, std::size_t group_size) override {
    set_later_arguments(kernel, results_.buffer(), places_.buffer(), operands_);
    Launch{kernel, lanes, group_size}.enqueue(queue);
  }

  void poison() override {
    results_.poison();
    if (function().is_collective()) places_.poison();
  }

  Finding examine(std::size_t group_size) override {
    if (function().is_collective()) sample_.set_places(content_of<cl_uint>(device_, places_), group_size);
    const auto results = content_of<std::byte>(device_, results_);
    Finding finding;
    for (std::size_t slot = 0; slot < widths_.size() && finding.fault.empty(); ++slot) {
      const Finding found = sample_.examine(std::span(results).subspan(slot * slot_bytes), widths_[slot]);
      if (!found.fault.empty() || finding.doubt.empty()) finding = found;
    }
    return finding;
  }

  const Device& device_;
  Sample sample_;
  std::vector<unsigned> widths_;
  cl::Buffer operands_;
  Array<std::byte> results_;
  Array<cl_uint> places_;
};

}  // namespace

Probes call_probes(const Device& device, const Functions& functions, Flavour flavour,
                   const std::vector<unsigned>& widths) {
  Probes probes;
  for (const Function& function : functions) {
    std::vector<unsigned> own = widths;
    std::erase_if(own, [&](unsigned width) { return !function.has_width(width); });
    if (!own.empty()) probes.push_back(std::make_unique<CallProbe>(device, function, flavour, own));
  }
  return probes;
}

}  // namespace clgauge::builtin
