// Text from drivers and users, made fit to show and to store.
#pragma once

#include <string>

namespace clgauge {

// With spaces for the control characters that could steer a terminal. Line breaks stay.
std::string printable(std::string text);

// With $HOME for the user's home folder, since people publish their result files.
std::string without_home(std::string text);

}  // namespace clgauge
