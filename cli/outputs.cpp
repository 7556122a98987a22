#include "cli/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "api/output/interrupt.h"
#include "api/output/pending_file.h"
#include "models/base/errors.h"
#include "models/input/spelling.h"

namespace cubesim {
namespace {

bool is_same_file(const std::string& input, const std::string& output) {
  struct stat read {};
  struct stat written {};
  const bool exists = (input == "-" ? fstat(STDIN_FILENO, &read) : stat(input.c_str(), &read)) == 0;
  return exists && S_ISREG(read.st_mode) && stat(output.c_str(), &written) == 0 && read.st_dev == written.st_dev &&
         read.st_ino == written.st_ino;
}

}  // namespace

Outputs::Outputs(std::vector<std::string> input_files) : input_files_(std::move(input_files)) {}

Outputs::~Outputs() {
  files_.clear();
  for (; !new_folders_.empty(); new_folders_.pop_back()) rmdir(new_folders_.back().c_str());
}

std::ostream& Outputs::open(const std::string& path, std::string_view option) {
  if (is_standard_output(path)) {
    if (standard_output_taken_)
      refuse_option(option, "another output already goes to standard output", "Give one of them a file");
    standard_output_taken_ = true;
  } else if (std::ranges::any_of(input_files_, [&](const std::string& input) { return is_same_file(input, path); })) {
    refuse_option(option, path + " is also an input, and would be overwritten", "Choose another path");
  }
  auto file = std::make_unique<PendingFile>(path, "--" + std::string(option));
  if (!file->target().empty() && std::ranges::count(files_, file->target(), &PendingFile::target) > 0) {
    refuse_option(option, "another output already goes to " + path, "Give each its own file");
  }
  return files_.emplace_back(std::move(file))->stream();
}

std::ostream* Outputs::open(const Arguments& arguments, std::string_view option) {
  const std::optional<std::string> path = arguments.value(option);
  return path ? &open(*path, option) : nullptr;
}

void Outputs::make_folder(const std::string& path, std::string_view option) {
  if (is_standard_output(path)) refuse_option(option, "several files cannot go to standard output", "Name a folder");
  const Uninterrupted held;
  std::filesystem::path folder;
  for (const std::filesystem::path& part : std::filesystem::path(path)) {
    folder /= part;
    std::error_code error;
    if (std::filesystem::create_directory(folder, error)) {
      new_folders_.push_back(folder);
      remove_on_interrupt(folder, held);
    } else if (error) {
      refuse_option(option, "cannot make the folder " + folder.string() + ": " + lower_case(error.message()),
                    "Choose another path");
    }
  }
}

std::ostream& Outputs::terminal() {
  if (standard_output_taken_) return nowhere_;
  if (!terminal_) {
    terminal_ = std::make_unique<PendingFile>("-", "");
    terminal_->stream() << std::unitbuf;  // So that it stays in order with standard error.
  }
  return terminal_->stream();
}

bool Outputs::commit_new_files() {
  std::error_code ignored;
  const bool kept =
      std::erase_if(files_, [&](const auto& file) { return std::filesystem::exists(file->target(), ignored); }) > 0;
  commit();
  return kept;
}

void Outputs::close(const std::ostream* stream) {
  std::erase_if(files_, [&](const auto& file) { return &file->stream() == stream; });
}

void Outputs::commit() {
  for (const auto& file : files_) file->finish_writing();
  {
    const Uninterrupted held;
    for (const auto& file : files_) file->replace_target();
    new_folders_.clear();
  }
  // Last, so that `cubesim run ... --json out.json | head -1` still writes its file.
  if (terminal_) terminal_->finish_writing();
}

}  // namespace cubesim
