// The files in the data/ folders of models/, which the build embeds in the program.
#pragma once

#include <span>
#include <string_view>

namespace cubesim {

struct BuiltinFile {
  std::string_view path;  // Relative to models/.
  std::string_view text;
};

std::span<const BuiltinFile> builtin_files();  // In the order of their paths.

}  // namespace cubesim
