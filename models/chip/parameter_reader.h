// Reading the parameters of a chip file or a what-if chip. Bad ones get an InputError.
#pragma once

#include <span>
#include <string>

#include "models/chip/chip.h"
#include "models/input/field.h"

namespace cubesim {

// Every parameter of the specs, with no value yet.
Parameters blank_parameters(std::span<const ParameterSpec> specs);

// Sets the parameters that the map gives, and ignores its other keys.
void read_parameters(const Field& map, Parameters& parameters);

// What the built-in files in `folder`, below models/, give for an architecture, with the fitted values.
Parameters architecture_parameters(const std::string& folder, const std::string& architecture,
                                   std::span<const ParameterSpec> specs);

// A YAML file below models/, named without its extension. Empty if there is none.
Node parse_builtin_file(const std::string& stem);

// Derives the typed fields, and refuses a chip that lacks a parameter or contradicts itself.
void finish_chip(const Field& map, Chip& chip);

}  // namespace cubesim
