// Users' text: reading it in any usual encoding, and showing it safely.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace cubesim {

// The name by which messages call a path: "-" is standard input.
std::string display_name(const std::string& path);

// The bytes of a file, up to Limit::kFileMib. The path "-" is standard input. Throws InputError.
std::string read_file(const std::string& path);

// UTF-8 with LF line ends, from UTF-8, UTF-16 or UTF-32 with any line ends. Throws InputError for binary data.
std::string decode_text(std::string_view bytes, const std::string& file_name);

// Calls `visit` with each code point and its bytes. A byte that starts none counts as U+FFFD.
void for_each_code_point(std::string_view text, const std::function<void(int, std::string_view)>& visit);
// With U+FFFD in place of whatever is not UTF-8.
std::string repaired_utf8(std::string_view text);
// With control and direction characters spelt out, as in "\x1b", so that a terminal does not obey them.
std::string printable(std::string_view text, std::string_view kept = "\n\t");
// Columns on a terminal: two for a Chinese character, none for a combining mark.
std::size_t display_width(std::string_view text);
// For a message: printable, on one line, cut short if long, and in single quotes. Names any lookalike in it.
std::string in_quotes(std::string_view text);

}  // namespace cubesim
