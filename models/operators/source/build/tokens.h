// The preprocessor's output as tokens, as far as finding kernels, launches and structs needs.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubesim::ascendc {

// A word, a number, a quoted text, or one other character. Each is a view of the text.
using Token = std::string_view;

struct Tokens {
  std::vector<Token> all;          // Without those of the system's headers and of cubesim's.
  std::vector<std::string> files;  // That they are from.

  [[nodiscard]] Token operator[](std::size_t index) const { return index < all.size() ? all[index] : Token(); }
  [[nodiscard]] std::size_t size() const { return all.size(); }
  // The bracket that closes the one at `open`, or else the end.
  [[nodiscard]] std::size_t closing(std::size_t open) const;
  [[nodiscard]] std::string text(std::size_t first, std::size_t end) const;  // On one line.
};

Tokens tokens_of(std::string_view preprocessed, std::string_view kit_folder);

bool is_identifier(std::string_view text);
std::string line_marker(int line, std::string_view file);  // On a line of its own.

}  // namespace cubesim::ascendc
