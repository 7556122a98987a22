// From what a compiler printed to a message on the user's line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/base/errors.h"
#include "models/operators/source/spec.h"

namespace cubesim::ascendc {

inline constexpr const char* kNotModelledRemedy = "The manual's page source.md lists what is";

// A sentence about the macros that the user's files compare but nothing defines, which a build often does. Or nothing.
std::string undefined_macros(const std::string& printed, std::string_view kit_folder);

[[noreturn]] void refuse_compiling(const std::string& printed, const SourceSpec& spec, std::string_view kit_folder,
                                   const std::string& undefined);

// A file's lines as they can be shown; none if it cannot be read.
std::vector<std::string> lines_of_file(const std::string& path);

}  // namespace cubesim::ascendc
