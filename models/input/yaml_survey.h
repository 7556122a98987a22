// A quick look at YAML before it is parsed.
#pragma once

#include <string>

#include "models/base/errors.h"

namespace cubesim {

// Refuses what yaml-cpp would misread, explain badly or spend gigabytes on before its first event: tabs as indentation,
// quotes and brackets that are never closed, and text past the limits on nesting and values.
// `start.line` is 1 for a file, and 0 for a value from the command line.
// Mends, in place, the harmless things that yaml-cpp refuses: tabs on blank lines, Markdown fences and // comments.
void survey_yaml(std::string& text, const Location& start);

}  // namespace cubesim
