// Users' text, made safe for each place where it is shown. Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "models/input/text.h"

namespace cubesim {

// One line that cannot steer a terminal: control and direction characters are spelled out, as in "\x1b".
std::string terminal_safe(std::string_view text);

// A CSV cell that a spreadsheet keeps as text: quoted where needed, and with an apostrophe before a leading =, +, - or
// @. Numbers do not go through it.
std::string csv_cell(std::string_view text);

// A JSON string, with its quotes.
std::string json_string(std::string_view text);

// Breaks a paragraph at spaces into lines of at most `width` columns, each indented and ended with a newline.
std::string wrapped(std::string_view paragraph, std::size_t indent = 0, std::size_t width = 100);

}  // namespace cubesim
