// Numbers the lines of a user's files as calls name them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "models/isa/source_text.h"

namespace cubesim::ascendc {

class LineTable {
 public:
  LineTable(const std::string& main_file, std::string kit_folder);

  int line_at(const std::string& path, int number, bool is_implicit);  // 0 inside cubesim's own headers.
  int implicit(int line);  // The same place, for flags that are added there.
  [[nodiscard]] const std::shared_ptr<SourceText>& source() const { return source_; }

 private:
  int file_at(const std::string& path);
  int add(const SourceLine& line);

  std::string kit_folder_;
  std::shared_ptr<SourceText> source_ = std::make_shared<SourceText>();
  std::map<std::string, int> files_;
  std::map<std::tuple<int, int, bool>, int> lines_;
};

}  // namespace cubesim::ascendc
