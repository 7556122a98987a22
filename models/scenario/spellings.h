// The other spellings of a scenario's keys, the vendor's among them.
#pragma once

#include <string>
#include <string_view>

#include "models/input/node.h"

namespace cubesim {

// Gives every known key of a document its usual name and place: tiling.baseM becomes tiling.base.m. Drops the keys that
// are there only to hold an anchor. Throws InputError if two keys turn out to be one.
void respell_keys(Node& node, const std::string& path);
void respell_step(Node& step);

// The same for a dotted key. What it does not know stays as it is.
std::string usual_key(std::string_view dotted_key);
// The usual key for one that was typed without a family's section, such as k_stagger. Empty if there is none.
std::string with_section(std::string_view name);

}  // namespace cubesim
