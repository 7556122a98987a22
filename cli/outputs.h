// A command's output files. They are opened before the run, so that a bad path costs no waiting, and replace the
// earlier files together at the end, so that a failed run changes none.
#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace cubesim {

class PendingFile;

// Everything here throws InputError for a file that cannot be written.
class Outputs {
 public:
  explicit Outputs(std::vector<std::string> input_files);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();  // Discards what was not committed.

  // The path "-" is standard output. `option` is for messages.
  std::ostream& open(const std::string& path, std::string_view option);
  // The file that the option names, or null if it was not given.
  std::ostream* open(const Arguments& arguments, std::string_view option);
  void close(const std::ostream* stream);  // Discards it.
  // Makes the folder and its parents if need be.
  void make_folder(const std::string& path, std::string_view option);

  // Where to print for people: standard output, or nowhere once an output has taken it.
  std::ostream& terminal();

  void commit();
  // For results that are not whole: as commit(), but earlier files stay as they are. Returns whether there were any.
  bool commit_new_files();

 private:
  std::vector<std::string> input_files_;
  std::vector<std::unique_ptr<PendingFile>> files_;
  std::unique_ptr<PendingFile> terminal_;
  std::vector<std::string> new_folders_;
  bool standard_output_taken_ = false;
  std::ostream nowhere_{nullptr};
};

}  // namespace cubesim
