// Writing a chip as a file that `chip:` accepts.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip/chip.h"

namespace cubesim {

inline constexpr std::array<std::string_view, 5> kOriginNames{"documented", "derived", "assumed", "fitted", "user"};

constexpr std::string_view name_of(Origin origin) { return kOriginNames[static_cast<std::size_t>(origin)]; }

// `base:`, then `key: value` for every fitted parameter and every one that differs from the base's. This is also the
// form of data/fitted/.
std::string to_chip_file(const Chip& chip);

// Every parameter, with its meaning, origin, source and range.
std::string to_annotated_chip_file(const Chip& chip);

// The parameters whose values differ from those of the built-in chip `chip.base`.
std::vector<Parameter> changed_parameters(const Chip& chip);

}  // namespace cubesim
