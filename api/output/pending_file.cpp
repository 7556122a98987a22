#include "api/output/pending_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "api/output/interrupt.h"
#include "models/base/errors.h"
#include "models/input/spelling.h"

namespace cubesim {
namespace {

std::string write_remedy(int error) {
  switch (error) {
    case ENOENT:
      return "Make its folder first";
    case EISDIR:
      return "Give the name of a file";
    case ENOSPC:
    case EDQUOT:
      return "Free some space, or write to another disk";
    case EPIPE:
      return "The program that was reading it has ended";
    default:
      return "Choose another path";
  }
}

unsigned new_file_permissions() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

// Also follows a link to a file that does not exist yet.
std::filesystem::path with_links_followed(std::filesystem::path path) {
  std::error_code error;
  while (std::filesystem::is_symlink(path, error))
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  const std::filesystem::path followed =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : followed;
}

}  // namespace

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1"; }

PendingFile::PendingFile(std::string path, std::string flag) : path_(std::move(path)), flag_(std::move(flag)) {
  setp(buffer_.begin(), buffer_.end());
  struct stat status {};
  if (is_standard_output(path_) || path_ == "/dev/stderr") {
    descriptor_ = dup(is_standard_output(path_) ? STDOUT_FILENO : STDERR_FILENO);
  } else if (stat(path_.c_str(), &status) != 0) {
    if (errno != ENOENT) refuse(errno);
    if (path_.ends_with('/')) refuse(EISDIR);
    open_temporary(new_file_permissions());
  } else if (S_ISREG(status.st_mode)) {
    if (access(path_.c_str(), W_OK) != 0) refuse(errno);
    open_temporary(status.st_mode & ACCESSPERMS);
  } else {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  }
  if (descriptor_ < 0) refuse(errno);
}

PendingFile::~PendingFile() { discard(); }

void PendingFile::open_temporary(unsigned permissions) {
  target_ = with_links_followed(path_);
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions);
  if (descriptor_ < 0) {  // NFS has no files without a name.
    const Uninterrupted held;
    std::string name = target_.parent_path() / ".cubesim-XXXXXX";
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) refuse(errno);
    temporary_ = name;
    remove_on_interrupt(temporary_, held);
  }
  fchmod(descriptor_, permissions);
  // A disk that is full already shows now, not after the run.
  if (pwrite(descriptor_, "", 1, 0) < 0 || ftruncate(descriptor_, 0) != 0) refuse(errno);
}

PendingFile::int_type PendingFile::overflow(int_type next) {
  if (sync() != 0) return traits_type::eof();
  return traits_type::eq_int_type(next, traits_type::eof()) ? 0 : sputc(traits_type::to_char_type(next));
}

int PendingFile::sync() {
  for (const char* next = pbase(); next != pptr() && error_ == 0;) {
    const ssize_t written = write(descriptor_, next, static_cast<std::size_t>(pptr() - next));
    if (written >= 0) {
      next += written;
    } else if (errno != EINTR) {
      error_ = errno;
    }
  }
  setp(buffer_.begin(), buffer_.end());
  return error_ == 0 ? 0 : -1;
}

void PendingFile::finish_writing() {
  if (sync() != 0) refuse(error_);
  if (!temporary_.empty() && close(std::exchange(descriptor_, -1)) != 0) refuse(errno);
}

void PendingFile::replace_target() {
  if (!target_.empty() && temporary_.empty()) {
    const std::string file = "/proc/self/fd/" + std::to_string(descriptor_);
    const auto link_as = [&](const std::string& name) {
      return linkat(AT_FDCWD, file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return;
    // A link cannot replace a file, so it goes by way of a name that no other file on this disk would take.
    struct stat status {};
    fstat(descriptor_, &status);
    const std::string name = target_.parent_path() / (".cubesim-" + std::to_string(status.st_ino));
    if (!link_as(name)) refuse(errno);
    temporary_ = name;
  }
  if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) refuse(errno);
  temporary_.clear();
}

void PendingFile::commit() {
  finish_writing();
  const Uninterrupted held;
  replace_target();
}

void PendingFile::discard() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!temporary_.empty()) unlink(std::exchange(temporary_, "").c_str());
}

void PendingFile::refuse(int error) {
  discard();
  const std::string name = is_standard_output(path_) ? "standard output" : path_;
  throw InputError({flag_}, "", "cannot write " + name + ": " + lower_case(std::strerror(error)), write_remedy(error));
}

}  // namespace cubesim
