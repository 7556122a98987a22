#include "tests/support/paths.h"

namespace cubesim {

std::string source_path(const std::string& relative) { return std::string(CUBESIM_SOURCE_DIR) + "/" + relative; }
std::string cubesim_binary() { return CUBESIM_BINARY; }

}  // namespace cubesim
