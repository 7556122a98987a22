// The values of `schedule.template`.
#pragma once

#include <string>
#include <vector>

namespace cubesim {

std::vector<std::string> template_names();

}  // namespace cubesim
