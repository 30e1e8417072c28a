// Data from the chosen device to another of its platform.
#include <algorithm>

#include "families/transfer.hpp"

namespace clgauge::transfer {
namespace {

// One of the same model, if there is one.
cl::Device peer_of(const cl::Device& device) {
  std::vector<cl::Device> others;
  cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &others);
  std::erase_if(others, [&](const cl::Device& other) {
    return other() == device() || other.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE;
  });
  if (others.empty()) throw Unsupported("the platform has no second device");
  const auto twin = std::ranges::find_if(others, [&](const cl::Device& other) {
    return other.getInfo<CL_DEVICE_NAME>() == device.getInfo<CL_DEVICE_NAME>();
  });
  return twin != others.end() ? *twin : others.front();
}

// The other device may be someone else's, which is no fault of the driver.
cl::Context context_of_both(const cl::Device& device, const cl::Device& peer) {
  try {
    return cl::Context(std::vector{device, peer});
  } catch (const cl::Error& error) {
    throw Unsupported("the second device cannot be opened: {}", describe(error));
  }
}

class BetweenDevices : public Transfer {
  [[nodiscard]] std::size_t bytes() const { return n() * sizeof(cl_uint); }

  void prepare() override {
    allow_smaller_n();
    const cl::Device peer = peer_of(info().handle);
    for (const DeviceInfo& each : {info(), inspect(peer)}) {
      require_allocation(each, bytes());
      require_memory(each, 2 * bytes());
    }
    claim_device_words(3 * n());
    declare_transfer(n());
    host_ = host_words(Memory::pageable, n());

    const cl::Context context = context_of_both(info().handle, peer);
    here_ = {context, info().handle};
    there_ = {context, peer};
    for (auto* buffer : {&original_, &source_, &target_}) *buffer = {context, CL_MEM_READ_WRITE, bytes()};
    generate(host_, word_at);
    here_.enqueueWriteBuffer(original_, CL_TRUE, 0, bytes(), host_.data());
  }

  // The first device writes the source anew, or the second would keep its copy from the last trial.
  void before_trial() override {
    here_.enqueueCopyBuffer(original_, source_, 0, 0, bytes());
    here_.finish();
  }

  void submit() override { there_.enqueueCopyBuffer(source_, target_, 0, 0, bytes()); }
  void wait() override { finish(there_); }

  // On the second device, where a stale source would otherwise hold the right answer.
  void poison() override {
    for (const auto& buffer : {source_, target_}) there_.enqueueFillBuffer(buffer, poison_byte, 0, bytes());
    there_.finish();
    poison_values(host_);
  }

  void check() override {
    there_.enqueueReadBuffer(target_, CL_TRUE, 0, bytes(), host_.data());
    expect(host_, word_at);
  }

  cl::CommandQueue here_, there_;
  cl::Buffer original_, source_, target_;
  std::span<cl_uint> host_;
};

// By default the second device, which the user did not choose, is spared all but a small check.
void add_peer_rows(Family& family) {
  family.add<BetweenDevices>("peer_check", "Check a copy of n words to a second device of the platform.")
      .over("n", {1 << 16})
      .check_only();
  over_sizes(family.add<BetweenDevices>(
                 "peer", "A second device of the platform copies n words that this one wrote."),
             {1 << 22})
      .spare();
}

const Registration peer_rows("transfer", 0, {}, add_peer_rows);

}  // namespace
}  // namespace clgauge::transfer
