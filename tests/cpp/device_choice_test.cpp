#include "opencl/device_choice.hpp"

#include <gtest/gtest.h>

#include "support/errors.hpp"

namespace clgauge {
namespace {

DeviceInfo device(const char* name, const char* type, const char* id, bool shares_host_memory) {
  DeviceInfo info;
  info.name = name;
  info.type = type;
  info.id = id;
  info.shares_host_memory = shares_host_memory;
  return info;
}

Inventory workstation() {
  return {{device("pthread-x86", "cpu", "processor", true),
           device("Integrated 7", "gpu", "0000:00:02.0", true), device("Twin 100", "gpu", "uuid-a", false),
           device("Twin 100", "gpu", "uuid-b", false), device("Other runtime", "cpu", "processor", true)},
          {}};
}

TEST(DeviceChoice, DefaultIsTheFirstDiscreteGpu) { EXPECT_EQ(choose_device(workstation(), "").id, "uuid-a"); }

DeviceInfo card(const char* id, const char* platform, std::uint64_t gibibytes, std::uint64_t compute_units) {
  DeviceInfo info = device("card", "gpu", id, false);
  info.platform_name = platform;
  info.memory_bytes = gibibytes << 30;
  info.compute_units = compute_units;
  info.clock_mhz = 2000;
  return info;
}

TEST(DeviceChoice, ComputeUnitsDoNotOutweighTheDriverOrTheMemory) {
  const Inventory cards = {
      {card("mesa", "rusticl", 24, 96), card("small", "Intel(R) OpenCL Graphics", 6, 128),
       card("rocm", "AMD Accelerated Parallel Processing", 24, 48)},
      {}};
  EXPECT_EQ(choose_device(cards, "").id, "rocm");
}

TEST(DeviceChoice, TakesAnIndexAnIdATypeOrPartOfAName) {
  EXPECT_EQ(choose_device(workstation(), "3").id, "uuid-b");
  EXPECT_EQ(choose_device(workstation(), "UUID-B").id, "uuid-b");
  EXPECT_EQ(choose_device(workstation(), "cpu").name, "pthread-x86");
  EXPECT_EQ(choose_device(workstation(), "integr").name, "Integrated 7");
}

TEST(DeviceChoice, NeverGuesses) {
  for (const char* wanted : {"Twin", "processor", "7", "absent"}) {
    EXPECT_THROW(choose_device(workstation(), wanted), UsageError) << wanted;
  }
}

TEST(DeviceChoice, RecordedSelectorPicksTheSameDevice) {
  for (const char* index : {"0", "1", "2", "3", "4"}) {
    const DeviceInfo chosen = choose_device(workstation(), index);
    const DeviceInfo again = choose_device(workstation(), chosen.selector);
    EXPECT_EQ(again.name + again.id, chosen.name + chosen.id);
  }
}

TEST(DeviceChoice, FailedUpgradeDoesNotPassOnTheCpu) {
  const Inventory broken = {{workstation().devices.front()}, {"libgpu.so: cannot be loaded"}};
  EXPECT_THROW(choose_device(broken, ""), UsageError);
  EXPECT_EQ(choose_device(broken, "cpu").name, "pthread-x86");
}

}  // namespace
}  // namespace clgauge
