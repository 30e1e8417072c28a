// Queries that a device may not know, and so do not throw.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "opencl/opencl.hpp"

namespace clgauge {

template <typename T>
std::optional<T> query(const cl::Device& device, cl_device_info name) {
  T value{};
  if (clGetDeviceInfo(device(), name, sizeof(value), &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

template <typename T>
std::vector<T> query_array(const cl::Device& device, cl_device_info name) {
  std::size_t bytes = 0;
  if (clGetDeviceInfo(device(), name, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<T> values(bytes / sizeof(T));
  clGetDeviceInfo(device(), name, values.size() * sizeof(T), values.data(), nullptr);
  return values;
}

inline std::string query_string(const cl::Device& device, cl_device_info name) {
  std::vector<char> text = query_array<char>(device, name);
  text.push_back('\0');
  return text.data();
}

}  // namespace clgauge
