#include "models/input/utf8_decoder.h"

#include <cerrno>
#include <cstdint>
#include <system_error>

// The C library's. A prefix that has fmt, as conda's does, may also have GNU libiconv's <iconv.h>, which renames them.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** from, std::size_t* from_left, char** to, std::size_t* to_left);
int iconv_close(void* converter);
}

namespace cubesim {

// As YAML lays down: by the byte-order mark, or else by the zero bytes of a first character in ASCII.
Utf8Decoder::Utf8Decoder(std::string_view first_piece) {
  const auto zero = [&](std::size_t at) { return at < first_piece.size() && first_piece[at] == 0; };
  const bool big = zero(0) || first_piece.starts_with("\xFE\xFF");
  if (!big && !zero(1) && !first_piece.starts_with("\xFF\xFE")) return;
  const char* encoding = big ? (zero(1) ? "UTF-32BE" : "UTF-16BE") : (zero(2) && zero(3) ? "UTF-32LE" : "UTF-16LE");
  void* converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw std::system_error(errno, std::generic_category());
  converter_.reset(converter, iconv_close);
}

std::string Utf8Decoder::decode(std::string_view piece) {
  if (!converter_) return std::string(piece);
  std::string text(2 * pending_.append(piece).size(), '\0');
  char* from = pending_.data();
  char* to = text.data();
  std::size_t from_left = pending_.size();
  std::size_t to_left = text.size();
  const bool broken = iconv(converter_.get(), &from, &from_left, &to, &to_left) != 0 && errno != EINVAL;
  pending_.erase(0, pending_.size() - from_left);
  text.resize(text.size() - to_left + (broken ? 1 : 0));
  return text;
}

}  // namespace cubesim
