// One output: written without a name, so that even a killed run leaves nothing, and put in place when it is whole.
#pragma once

#include <array>
#include <filesystem>
#include <ostream>
#include <streambuf>
#include <string>

namespace cubesim {

// Standard output ("-"), pipes and devices cannot be replaced, so they are written directly. Throws InputError.
class PendingFile : private std::streambuf {
 public:
  PendingFile(std::string path, std::string flag);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() override;

  std::ostream& stream() { return stream_; }
  // Where the file will be, with links followed. Empty if it is written directly.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  void finish_writing();
  void replace_target();  // With signals held back.
  void commit();          // Both, for a file that stands alone.

 private:
  int_type overflow(int_type next) override;
  int sync() override;
  void open_temporary(unsigned permissions);
  void discard();
  [[noreturn]] void refuse(int error);

  std::string path_;
  std::string flag_;
  std::filesystem::path target_;
  std::string temporary_;
  int descriptor_ = -1;
  int error_ = 0;  // Of the first write that failed.
  std::array<char, 1 << 16> buffer_{};
  std::ostream stream_{this};
};

bool is_standard_output(const std::string& path);

}  // namespace cubesim
