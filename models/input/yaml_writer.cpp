#include "models/input/yaml_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

// Reading replaces these two, so they survive only as escapes.
constexpr std::string_view kRawNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kRawByteOrderMark = "\xEF\xBB\xBF";

// The same in JSON as in YAML.
std::string double_quoted(std::string_view raw) {
  const std::string text = repaired_utf8(raw);
  std::string quoted = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t taken = 1;
    const auto byte = static_cast<unsigned char>(rest.front());
    if (rest.starts_with(kRawNoBreakSpace) || rest.starts_with(kRawByteOrderMark)) {
      const bool is_space = rest.starts_with(kRawNoBreakSpace);
      quoted += is_space ? "\\u00a0" : "\\ufeff";
      taken = is_space ? kRawNoBreakSpace.size() : kRawByteOrderMark.size();
    } else if (byte == '\n') {
      quoted += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      quoted += fmt::format("\\u{:04x}", byte);
    } else {
      if (byte == '"' || byte == '\\') quoted += '\\';
      quoted += rest.front();
    }
    rest.remove_prefix(taken);
  }
  return quoted + '"';
}

bool is_plain_word(std::string_view text) {
  static const Names kOtherTypes{"true", "false", "yes", "no", "on", "off", "null"};
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./ ()=+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 && text.back() != ' ' &&
         std::ranges::all_of(text, is_plain) && std::ranges::count(kOtherTypes, lower_case(text)) == 0;
}

std::string flow_text(const Node& node, bool json) {
  const auto word = [&](const std::string& text) { return !json && is_plain_word(text) ? text : double_quoted(text); };
  if (node.kind == Node::Kind::kNull) return "null";
  if (node.kind == Node::Kind::kScalar) return node.text;
  if (node.kind == Node::Kind::kText) return word(node.text);
  const bool is_map = node.kind == Node::Kind::kMap;
  std::string text = is_map ? "{" : "[";
  for (const Node& child : node.children) {
    if (&child != &node.children.front()) text += ", ";
    if (is_map) text += word(child.key) + ": ";
    text += flow_text(child, json);
  }
  return text + (is_map ? "}" : "]");
}

bool suits_a_block(const std::string& text) {
  const std::size_t first = text.find_first_not_of('\n');
  return text.ends_with('\n') && !text.ends_with("\n\n") && first != std::string::npos && text[first] != ' ' &&
         text[first] != '\t' && printable(text) == text && text.find(kRawNoBreakSpace) == std::string::npos &&
         text.find(kRawByteOrderMark) == std::string::npos;
}

void append_block_text(std::string& out, std::string_view text, const std::string& indent) {
  while (!text.empty()) {
    const std::size_t length = text.find('\n') + 1;
    if (length > 1) out += indent;
    out += text.substr(0, length);
    text.remove_prefix(length);
  }
}

void append_block_map(std::string& out, const Node& map, const std::string& indent) {
  constexpr std::size_t kWidth = 120;
  for (const Node& entry : map.children) {
    out += indent + entry.key + ":";
    if (entry.kind == Node::Kind::kText && suits_a_block(entry.text)) {
      out += " |\n";
      append_block_text(out, entry.text, indent + "  ");
      continue;
    }
    const std::string line = flow_text(entry, false);
    if (entry.kind == Node::Kind::kMap && indent.size() + entry.key.size() + 2 + line.size() > kWidth) {
      out += '\n';
      append_block_map(out, entry, indent + "  ");
    } else {
      out += ' ' + line + '\n';
    }
  }
}

}  // namespace

std::string yaml_document(const Node& map) {
  std::string out;
  append_block_map(out, map, "");
  return out;
}

std::string yaml_line(const Node& node) { return flow_text(node, false); }
std::string json_line(const Node& node) { return flow_text(node, true); }

}  // namespace cubesim
