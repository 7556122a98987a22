#include "tests/support/scratch_folder.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "models/input/text.h"
#include "tests/support/paths.h"

namespace cubesim {

ScratchFolder::ScratchFolder() : root_(std::filesystem::temp_directory_path() / "cubesim-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
  std::filesystem::create_directory(path(""));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

void ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string ScratchFolder::read(const std::string& name) const { return read_file(path(name)); }

std::vector<std::string> ScratchFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path(""))) {
    found.push_back(entry.path().string().substr(path("").size()));
  }
  std::ranges::sort(found);
  return found;
}

ShellOutcome ScratchFolder::run(const std::string& command) const {
  const std::string binary_folder = std::filesystem::path(cubesim_binary()).parent_path();
  write("../command", fmt::format("set -o pipefail\nPATH='{}':$PATH\nexport CUBESIM_CACHE_DIR='{}/cache'\n{}\n",
                                  binary_folder, root_, command));
  const int status =
      std::system(fmt::format("cd '{}' && bash ../command </dev/null >../out 2>../err", path("")).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
}

}  // namespace cubesim
