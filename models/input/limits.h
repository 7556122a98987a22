// Limits far above real use, which turn a runaway input into a quick refusal. An environment variable raises each.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "models/base/errors.h"

namespace cubesim {

enum class Limit : std::uint8_t {
  kFileMib,
  kNesting,
  kValues,
  kDimension,
  kCores,
  kInstructions,
  kSourceSeconds,
  kSourceMib,
  kSourceCalls
};

struct LimitSpec {
  std::string_view variable;
  std::string_view meaning;
  std::int64_t usual = 0;
  std::int64_t ceiling = 0;  // The most that the variable may ask for.
};

std::span<const LimitSpec> limit_specs();  // In the order of Limit.
std::int64_t limit_value(Limit limit);

// `excess` says what is too large, such as "the file is larger than 64 MiB". The error adds how to raise the limit.
[[noreturn]] void refuse_over_limit(Limit limit, const Location& where, const std::string& key,
                                    const std::string& excess);

}  // namespace cubesim
