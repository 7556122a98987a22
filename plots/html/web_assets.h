// The page's style sheet and scripts, which CMake builds into the program from plots/html/web/.
#pragma once

#include <string_view>

namespace cubesim::html {

std::string_view style_sheet();
std::string_view scripts();

}  // namespace cubesim::html
