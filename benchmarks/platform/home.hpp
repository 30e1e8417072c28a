// Where the user's own files are.
#pragma once

namespace clgauge::os {

#ifdef _WIN32
constexpr const char* home_variable = "USERPROFILE";
#else
constexpr const char* home_variable = "HOME";
#endif

}  // namespace clgauge::os
