#include "models/profile/utf8_stream.h"

#include <cerrno>
#include <utility>

#include "models/base/errors.h"

namespace cubesim::profile {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;

// Without a mark, the zero bytes of a first ASCII letter tell.
const char* wide_encoding(std::string_view start) {
  if (start.size() < 4) return nullptr;
  if (start[0] == 0 && start[1] == 0) return "UTF-32BE";
  if (start[2] == 0 && start[3] == 0) return "UTF-32LE";
  if (start.starts_with("\xFF\xFE") || start[1] == 0) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF") || start[0] == 0) return "UTF-16BE";
  return nullptr;
}

[[noreturn]] void refuse_binary(const std::string& file_name) {
  throw InputError({file_name}, "", "this is not a text file",
                   "Give the profiler's CSV file; unpack an archive first, and save a workbook as CSV");
}

}  // namespace

Utf8Stream::Utf8Stream(std::istream& bytes, std::string file_name) : bytes_(bytes), file_name_(std::move(file_name)) {
  read_more();
  if (const char* encoding = wide_encoding(pending_)) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) refuse_binary(file_name_);
    converter_.reset(converter);
  }
}

void Utf8Stream::read_more() {
  const std::size_t kept = pending_.size();
  pending_.resize(kept + kPieceBytes);
  bytes_.read(pending_.data() + kept, kPieceBytes);
  pending_.resize(kept + static_cast<std::size_t>(bytes_.gcount()));
  if (bytes_.bad()) throw InputError({file_name_}, "", "the file cannot be read", "");
}

// Keeps back a character that the piece cuts in two.
std::string Utf8Stream::converted() {
  std::string text(2 * pending_.size(), '\0');
  char* from = pending_.data();
  char* to = text.data();
  std::size_t from_left = pending_.size();
  std::size_t to_left = text.size();
  if (iconv(converter_.get(), &from, &from_left, &to, &to_left) == static_cast<std::size_t>(-1) && errno != EINVAL) {
    refuse_binary(file_name_);
  }
  pending_.erase(0, pending_.size() - from_left);
  text.resize(text.size() - to_left);
  return text;
}

std::string Utf8Stream::next() {
  if (!at_start_) read_more();
  std::string text = converter_ ? converted() : std::exchange(pending_, {});
  if (std::exchange(at_start_, false) && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos) refuse_binary(file_name_);
  return text;
}

}  // namespace cubesim::profile
