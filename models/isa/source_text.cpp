#include "models/isa/source_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace cubesim {

Location SourceText::place_of(int line) const {
  if (!is_ascend_c() || line == 0) return {start.file, line};
  return {files[lines[line - 1].file].name, lines[line - 1].number};
}

std::string SourceText::name_of(int line) const {
  const Location place = place_of(line);
  return fmt::format("line {}{}", place.line, place.file == start.file ? "" : " of " + place.file);
}

std::string_view SourceText::code_of(int line) const {
  std::string_view code = text;
  if (!is_ascend_c()) {
    for (int at = std::max(start.line, 1); at < line && !code.empty(); ++at)
      code.remove_prefix(std::min(code.find('\n'), code.size() - 1) + 1);
    code = code.substr(0, code.find_first_of("#\n"));
  } else if (line > 0) {
    const std::vector<std::string>& all = files[lines[line - 1].file].lines;
    if (const std::size_t index = lines[line - 1].number - 1; index < all.size()) code = all[index];
    code = code.substr(0, code.find("//"));
  }
  code.remove_prefix(std::min(code.find_first_not_of(" \t"), code.size()));
  return code.substr(0, code.find_last_not_of(" \t") + 1);
}

}  // namespace cubesim
