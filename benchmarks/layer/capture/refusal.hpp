// Why a launch is not captured.
#pragma once

#include "layer/intercept/dispatch.hpp"
#include "support/errors.hpp"

namespace clgauge::layer::capture {

using intercept::query_text;
using intercept::query_value;
using intercept::real;
using intercept::Table;

// The message is for the user, and follows the kernel's name.
using Refusal = FormattedError<struct RefusalKind>;

// The same, but a later launch may do.
using Postponed = FormattedError<struct PostponedKind>;

inline void require(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw Refusal("{} returned {} while it was being saved", call, status);
}

}  // namespace clgauge::layer::capture
