// The ways in which a run or a row ends early.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace clgauge {

template <typename Kind>
class FormattedError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit FormattedError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Bad flags, input or output, or no device: the process exits 2.
using UsageError = FormattedError<struct UsageKind>;

// The device lacks something: the row is skipped.
using Unsupported = FormattedError<struct UnsupportedKind>;

// A wrong answer, or a driver that misbehaves: the row fails.
using Failure = FormattedError<struct FailureKind>;

// The user pressed Ctrl-C. No std::exception, so that it never passes for a row's failure.
struct Interrupted {};

}  // namespace clgauge
