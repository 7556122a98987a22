// A file of any length as UTF-8, a piece at a time.
#pragma once

#include <iconv.h>

#include <istream>
#include <memory>
#include <string>

namespace cubesim::profile {

// Takes UTF-8, UTF-16 and UTF-32, with or without a byte-order mark. Bytes of other encodings pass as they are.
class Utf8Stream {
 public:
  Utf8Stream(std::istream& bytes, std::string file_name);

  std::string next();  // Empty at the end. Throws InputError.

 private:
  void read_more();
  std::string converted();

  std::istream& bytes_;
  std::string file_name_;
  std::string pending_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  bool at_start_ = true;
};

}  // namespace cubesim::profile
