// Slips of typing and saving that a parser would misread or explain badly.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/base/errors.h"

namespace cubesim {

// What a Chinese input method or a word processor gives in place of an ASCII character.
struct Lookalike {
  std::string name;  // "a full-width colon '：' (U+FF1A)"
  std::string remedy;
};

// The first one, leaving aside the punctuation of Chinese prose.
std::optional<Lookalike> find_lookalike(std::string_view text);

// Whether the number at this offset may be the end of one such as 1,024.
bool may_group_thousands(std::string_view text, std::size_t at);

std::string thousands_warning(const Location& where, const std::string& read_as);
std::string encoding_warning(const Location& where);

}  // namespace cubesim
