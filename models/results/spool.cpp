#include "models/results/spool.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <system_error>

#include "models/base/errors.h"

namespace cubesim {
namespace {

[[noreturn]] void refuse_spooling(int error) {
  throw InputError({}, "TMPDIR",
                   std::string("cannot keep the timeline's events in a temporary file: ") + std::strerror(error),
                   "Set it to a folder with room, or keep fewer events with --trace-limit");
}

int open_nameless_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "cubesim-XXXXXX";
  if (error) refuse_spooling(error.value());
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) refuse_spooling(errno);
  unlink(path.c_str());
  return descriptor;
}

}  // namespace

SpoolFile::~SpoolFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t SpoolFile::append(std::span<const std::byte> bytes) {
  if (descriptor_ < 0) descriptor_ = open_nameless_file();
  const std::int64_t offset = size_;
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) refuse_spooling(errno);
    size_ += written;
    bytes = bytes.subspan(written);
  }
  return offset;
}

void SpoolFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  if (pread(descriptor_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) refuse_spooling(errno);
}

void Spool::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t used = tail_.size();
    const std::size_t part = std::min(bytes.size(), kBlockBytes - used);
    if (used + part > tail_.capacity()) tail_.reserve(std::min(kBlockBytes, 2 * (used + part)));
    tail_.resize(used + part);
    std::memcpy(&tail_[used], bytes.data(), part);
    bytes = bytes.subspan(part);
    if (tail_.size() < kBlockBytes) return;
    offsets_.push_back(file_->append(tail_));
    tail_.clear();
  }
}

void Spool::Reader::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t within = place_ % kBlockBytes;
    const std::size_t part = std::min(bytes.size(), kBlockBytes - within);
    std::memcpy(bytes.data(), &block(place_ / kBlockBytes)[within], part);
    place_ += part;
    bytes = bytes.subspan(part);
  }
}

const std::vector<std::byte>& Spool::Reader::block(std::size_t index) {
  if (index == spool_->offsets_.size()) return spool_->tail_;
  LoadedBlock& loaded = loaded_[index % loaded_.size()];
  if (loaded.bytes.empty() || loaded.index != index) {
    loaded.index = index;
    loaded.bytes.resize(kBlockBytes);
    spool_->file_->read(spool_->offsets_[index], loaded.bytes);
  }
  return loaded.bytes;
}

}  // namespace cubesim
