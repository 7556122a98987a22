// A temporary folder in which a test writes files and runs commands as a user would.
#pragma once

#include <string>
#include <vector>

namespace cubesim {

struct ShellOutcome {
  int status = 0;  // 128 plus the signal, if one ended the command.
  std::string out;
  std::string err;
};

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::string path(const std::string& name) const { return root_ + "/work/" + name; }
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;  // Of all files and folders below it, sorted.

  // In bash with pipefail, from this folder, with the cubesim under test first on the PATH.
  [[nodiscard]] ShellOutcome run(const std::string& command) const;

 private:
  std::string root_;
};

}  // namespace cubesim
