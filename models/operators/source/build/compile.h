// From a user's files to a program that records their calls.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/input/source_map.h"
#include "models/operators/source/spec.h"

namespace cubesim::ascendc {

struct Built {
  // One for both kinds of core. Code that asks for its kind at compile time has one for AICs and then one for AIVs.
  std::vector<std::filesystem::path> programs;
  std::vector<std::string> warnings;
};

// `architecture` is the value of __NPU_ARCH__. Throws InputError.
Built compile(const SourceSpec& spec, std::int64_t architecture, const SourceMap& scenario);

}  // namespace cubesim::ascendc
