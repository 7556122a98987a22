// Where the tests find the checkout and the program under test.
#pragma once

#include <string>

namespace cubesim {

std::string source_path(const std::string& relative);
std::string cubesim_binary();

}  // namespace cubesim
