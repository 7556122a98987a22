// The files under models/chip/data/, which the build embeds in the program.
#pragma once

#include <span>
#include <string_view>

namespace cubesim {

struct BuiltinFile {
  std::string_view path;  // Relative to data/.
  std::string_view text;
};

std::span<const BuiltinFile> builtin_chip_files();  // In the order of their paths.

}  // namespace cubesim
