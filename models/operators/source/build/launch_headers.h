// The aclrtlaunch_NAME.h that the vendor's build generates, so that one file can launch a kernel of another.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "models/operators/source/build/rewrite.h"

namespace cubesim::ascendc {

std::set<std::string> launch_headers_in(std::string_view text);  // The kernels' names.
std::string launch_header(const std::string& kernel);
// What goes after a file's text, for those of its kernels that have such a header.
std::string launch_functions(const Outline& outline, const std::set<std::string>& kernels);

}  // namespace cubesim::ascendc
