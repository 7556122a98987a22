// The folder that keeps the headers, the runtime and compiled programs from one run to the next.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cubesim::ascendc {

// Everything here throws InputError if the folder cannot be written.

// An empty folder in the cache, for as long as this lives.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::filesystem::path cache_folder();
std::filesystem::path kit_folder();  // It has `include` and `runtime.a`.

// Where the program that was built from this text is, or is to go. Asking counts as a use.
std::filesystem::path cached_program(std::string_view made_from);
void keep_program(const std::filesystem::path& built, const std::filesystem::path& cached);  // Drops the least used.

}  // namespace cubesim::ascendc
