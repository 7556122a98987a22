#include "models/input/limits.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "models/input/numbers.h"
#include "models/input/text.h"

namespace cubesim {

std::span<const LimitSpec> limit_specs() {
  static constexpr std::array<LimitSpec, 9> kLimits{{
      {"CUBESIM_MAX_FILE_MIB", "MiB in a scenario or chip file", 64, 2000},
      {"CUBESIM_MAX_NESTING", "levels of nesting", 32, 400},
      {"CUBESIM_MAX_VALUES", "values in a file, with its aliases expanded", 500'000, 1'000'000'000},
      {"CUBESIM_MAX_DIMENSION", "for a dimension or a count", 1 << 24, (1LL << 31) - 1},
      {"CUBESIM_MAX_CORES", "AICs on a chip", 256, 512},
      {"CUBESIM_MAX_INSTRUCTIONS", "simulated instructions in a run", 2'000'000'000, 1'000'000'000'000'000},
      {"CUBESIM_MAX_SOURCE_SECONDS", "seconds for an Ascend C program, or for its compiler", 30, 86'400},
      {"CUBESIM_MAX_SOURCE_MIB", "MiB of memory for an Ascend C program, or for its compiler", 4096, 1 << 20},
      {"CUBESIM_MAX_SOURCE_CALLS", "calls recorded from an Ascend C program", 50'000'000, 2'000'000'000},
  }};
  return kLimits;
}

std::int64_t limit_value(Limit limit) {
  const LimitSpec& spec = limit_specs()[static_cast<std::size_t>(limit)];
  const char* setting = std::getenv(std::string(spec.variable).c_str());
  if (setting == nullptr || *setting == 0) return spec.usual;
  const std::optional<double> value = parse_number(setting);
  if (!value || *value < 1 || *value > static_cast<double>(spec.ceiling)) {
    throw InputError({std::string(spec.variable)}, "", in_quotes(setting) + " cannot be this limit",
                     fmt::format("Set it to a number from 1 to {}", spec.ceiling));
  }
  return static_cast<std::int64_t>(*value);
}

void refuse_over_limit(Limit limit, const Location& where, const std::string& key, const std::string& excess) {
  const LimitSpec& spec = limit_specs()[static_cast<std::size_t>(limit)];
  throw InputError(
      where, key, fmt::format("{}; the limit is {} {}", excess, limit_value(limit), spec.meaning),
      fmt::format("To raise it, set the environment variable {} (at most {})", spec.variable, spec.ceiling));
}

}  // namespace cubesim
