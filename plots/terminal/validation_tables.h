// What `validate` prints, and the same tables in Markdown.
#pragma once

#include <string>

#include "models/reports/validation.h"

namespace cubesim {

std::string validation_text(const Validation& validation);
std::string validation_markdown(const Validation& validation);

}  // namespace cubesim
