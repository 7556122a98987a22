#include "sim/studies/calibration/parameter_space.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "models/base/errors.h"
#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

bool key_matches(const std::string& pattern, const std::string& key) {
  return fnmatch(pattern.c_str(), key.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

double FreeParameter::position_of(double value) const { return std::clamp((value - range.low) / width(), 0.0, 1.0); }

double FreeParameter::value_at(double position) const {
  constexpr double kDigits = 3;  // Of the range's width.
  const double per_unit = std::pow(10, whole ? 0 : std::max(0.0, kDigits - std::floor(std::log10(width()))));
  return std::clamp(std::round((range.low + position * width()) * per_unit) / per_unit, range.low, range.high);
}

ParameterSpace free_parameters(const Platform& chip, const std::vector<std::string>& patterns) {
  ParameterSpace space;
  Names fittable;
  for (const Parameter& parameter : chip.all_parameters()) {
    const auto names_it = [&](const std::string& pattern) { return key_matches(pattern, parameter.key); };
    if (!parameter.fit_range) continue;
    fittable.emplace_back(parameter.spec->key);
    if (patterns.empty() || std::ranges::any_of(patterns, names_it)) {
      space.push_back({parameter.key, *parameter.fit_range, parameter.spec->whole});
    }
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(space, [&](const FreeParameter& free) { return key_matches(pattern, free.key); })) {
      throw InputError({"--fit"}, "", in_quotes(pattern) + " names no parameter that has a range",
                       spelling_remedy(pattern, fittable));
    }
  }
  return space;
}

FitPoint point_of(const ParameterSpace& space, const Platform& chip) {
  FitPoint point;
  for (const FreeParameter& free : space) point.push_back(free.snap(free.position_of(chip.value(free.key))));
  return point;
}

Platform chip_at(const ParameterSpace& space, const FitPoint& point, Platform chip) {
  for (std::size_t p = 0; p < space.size(); ++p) {
    Parameter& parameter = chip.parameter(space[p].key);
    parameter.value = space[p].value_at(point[p]);
    parameter.origin = Origin::kFitted;
  }
  derive_fields(chip);
  return chip;
}

}  // namespace cubesim
