// What to try when a driver is installed, and shows no device.
#pragma once

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <string>
#include <utility>

namespace clgauge {

inline const char* hint_for_driver(const std::string& library) {
  // By a part of the library's name.
  constexpr std::array hints = {
      std::pair("rusticl",
                "set RUSTICL_ENABLE to the Mesa driver to use, such as radeonsi, iris or llvmpipe"),
      std::pair("MesaOpenCL", "this is Mesa's Clover, which serves only some older AMD cards; try Rusticl"),
      std::pair("nvidia", "does nvidia-smi show the card, and does CUDA_VISIBLE_DEVICES let it through?"),
      std::pair("amdocl", "may you open /dev/kfd and /dev/dri/renderD*? That often takes the group render"),
      std::pair("igdrcl", "may you open /dev/dri/renderD*? That often takes the group render"),
      std::pair("pocl", "does POCL_DEVICES name a device that this PoCL has?")};
  for (const auto& [part, hint] : hints) {
    if (boost::icontains(std::filesystem::path(library).filename().string(), part)) return hint;
  }
  return "is its kernel module loaded, and of the same version?";
}

}  // namespace clgauge
