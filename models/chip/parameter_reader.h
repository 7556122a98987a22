// Reading the parameters of a chip file or a what-if chip. Bad ones get an InputError.
#pragma once

#include "models/chip/chip.h"
#include "models/input/field.h"

namespace cubesim {

// Sets the parameters that the map gives. Its keys may be those of parameter_specs() and `other_keys`.
void read_parameters(const Field& map, const Names& other_keys, Chip& chip);

// Derives the typed fields, and refuses a chip that lacks a parameter or contradicts itself.
void finish_chip(const Field& map, Chip& chip);

// Every parameter, with no value yet.
std::vector<Parameter> blank_parameters();

}  // namespace cubesim
