#include "models/operators/source/record/line_table.h"

#include <utility>

#include "models/operators/source/build/diagnostics.h"

namespace cubesim::ascendc {

LineTable::LineTable(const std::string& main_file, std::string kit_folder) : kit_folder_(std::move(kit_folder)) {
  source_->start.file = source_->files[file_at(main_file)].name;
}

int LineTable::file_at(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path, static_cast<int>(source_->files.size()));
  if (is_new)
    source_->files.push_back(
        {shown_path(path), path.starts_with('/') ? lines_of_file(path) : std::vector<std::string>{}});
  return entry->second;
}

int LineTable::add(const SourceLine& line) {
  const auto [entry, is_new] =
      lines_.try_emplace({line.file, line.number, line.is_implicit}, static_cast<int>(lines_.size()) + 1);
  if (is_new) source_->lines.push_back(line);
  return entry->second;
}

int LineTable::line_at(const std::string& path, int number, bool is_implicit) {
  return number < 1 || path.starts_with(kit_folder_) ? 0 : add({file_at(path), number, is_implicit});
}

int LineTable::implicit(int line) {
  return line == 0 ? 0 : add({source_->lines[line - 1].file, source_->lines[line - 1].number, true});
}

}  // namespace cubesim::ascendc
