#include "models/input/value_list.h"

#include <boost/algorithm/string/trim.hpp>

namespace cubesim {

std::vector<std::string> split_value_list(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0;
  bool escaped = false;
  for (const char letter : text) {
    if (quote != 0) {
      if (letter == quote && !escaped) quote = 0;
      escaped = quote == '"' && letter == '\\' && !escaped;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth <= 0) {
      values.emplace_back();
      continue;
    }
    values.back() += letter;
  }
  for (std::string& value : values) boost::trim(value);
  return values;
}

}  // namespace cubesim
