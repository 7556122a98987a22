// What `chip:` names: the hardware, and what each family's code costs on it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip/chip.h"

namespace cubesim {

// The machine is given only the Chip. Software reaches it as the scalar work in programs.
struct Platform : Chip {
  Parameters software;                // Of every family.
  std::vector<std::string> warnings;  // About how it was described.

  [[nodiscard]] const Parameter& parameter(std::string_view key) const {
    return parameter_in(is_software(key) ? software : parameters, key);
  }
  Parameter& parameter(std::string_view key) { return parameter_in(is_software(key) ? software : parameters, key); }
  [[nodiscard]] double value(std::string_view key) const { return parameter(key).value; }
  [[nodiscard]] Cycles cost(std::string_view key) const { return {value(key)}; }

  [[nodiscard]] Platform with(std::string_view key, double new_value) const {
    Platform changed = *this;
    changed.parameter(key).set(new_value);
    derive_fields(changed);
    return changed;
  }

  [[nodiscard]] Parameters all_parameters() const {
    Parameters all = parameters;
    all.insert(all.end(), software.begin(), software.end());
    return all;
  }

  [[nodiscard]] bool is_software(std::string_view key) const {
    return std::ranges::count(software, key, &Parameter::key) > 0;
  }
};

inline ParameterSpec scalar_cost(const std::string& key, const std::string& of_what) {
  return {key, "Scalar work " + of_what, {0, 1e7}};
}

}  // namespace cubesim
