// YAML as people type it: what is mended before yaml-cpp sees it, and what is said when yaml-cpp refuses it.
#pragma once

#include <string>
#include <string_view>

#include "models/input/node.h"

namespace cubesim {

// Starts a comment between values. Inside a value the reader takes it out again, as no UTF-8 holds it.
inline constexpr std::string_view kPadding = "#\xFF";

// Makes harmless what yaml-cpp refuses: Markdown fences, // comments, tabs before nothing, and JSON's surrogate pairs.
std::string mended_yaml(const std::string& text);

// Throws an InputError if the text between these offsets has a lookalike outside comments and double quotes.
void refuse_lookalike(std::string_view text, const Location& start, std::size_t from, std::size_t to);

struct ParserProgress {
  std::size_t last_value = 0;          // Its offset in the text.
  const Node* open_bracket = nullptr;  // The innermost list or map in brackets that has not ended.
};

// Throws an InputError for yaml-cpp's `message` about the offset `at`. `start.line` is 0 for text without lines.
[[noreturn]] void refuse_yaml(std::string_view text, const Location& start, const std::string& message, std::size_t at,
                              const ParserProgress& progress);

}  // namespace cubesim
