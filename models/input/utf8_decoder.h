// UTF-8 from a file in UTF-8, UTF-16 or UTF-32, a piece at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cubesim {

class Utf8Decoder {
 public:
  explicit Utf8Decoder(std::string_view first_piece);

  // Bytes of other encodings pass as they are. Broken UTF-16 or UTF-32 ends in a NUL, as a sign of binary data.
  std::string decode(std::string_view piece);

 private:
  std::shared_ptr<void> converter_;
  std::string pending_;  // A character that the last piece cut in two.
};

}  // namespace cubesim
