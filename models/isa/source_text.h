// The text that a user wrote programs in, to which their instructions' lines refer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/base/errors.h"

namespace cubesim {

struct SourceFile {
  std::string name;
  std::vector<std::string> lines;
};

struct SourceLine {
  int file = 0;
  int number = 0;
  bool is_implicit = false;  // The API or the compiler adds these flags, so the user cannot mend them.
};

struct SourceText {
  std::string text;  // In the kernel language.
  Location start;    // Of its first character; `column` is also the indentation of its later lines, plus one.

  // Ascend C spans files, so there an instruction's line is a place in `lines`, counted from 1.
  std::vector<SourceFile> files{};
  std::vector<SourceLine> lines{};

  [[nodiscard]] bool is_ascend_c() const { return !files.empty(); }
  [[nodiscard]] bool is_implicit(int line) const { return is_ascend_c() && (line == 0 || lines[line - 1].is_implicit); }
  [[nodiscard]] Location place_of(int line) const;
  [[nodiscard]] std::string name_of(int line) const;       // "line 12", or "line 12 of kernel.h" outside the main file.
  [[nodiscard]] std::string_view code_of(int line) const;  // Without its indentation and its comment.
};

}  // namespace cubesim
