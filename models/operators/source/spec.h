// Ascend C as a scenario names it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/input/node.h"

namespace cubesim {

struct Define {
  std::string name;
  std::string value;
};

// Its paths are absolute.
struct SourceSpec {
  std::filesystem::path file;
  std::vector<std::filesystem::path> link;
  std::vector<Define> defines;
  std::vector<std::filesystem::path> include;
  std::vector<std::string> args;
  std::optional<std::filesystem::path> inputs;

  std::string entry;
  std::optional<std::int64_t> blocks;
  std::optional<Node> arguments;  // A list that has been checked.
  std::optional<std::int64_t> tiling_key;

  std::optional<std::int64_t> launch;  // From 1.

  [[nodiscard]] bool calls_a_kernel() const { return !entry.empty() || blocks || arguments; }
};

// From the working folder, if it is below that.
inline std::string shown_path(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path(ignored));
  return relative.empty() || *relative.begin() == ".." ? path.lexically_normal() : relative;
}

}  // namespace cubesim
