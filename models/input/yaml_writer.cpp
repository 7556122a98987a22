#include "models/input/yaml_writer.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

// False for text that survives reading only as escapes.
bool can_stand_raw(const std::string& text) { return printable(text) == text && decode_text(text, "") == text; }

// The emitter quotes what would break the syntax, but not what other readers would take for a number or a truth value.
void emit_text(YAML::Emitter& out, const std::string& text) {
  static const Names kTruthValues{"true", "false", "yes", "no", "on", "off"};
  const bool is_word = std::isalpha(static_cast<unsigned char>(text[0])) != 0 && can_stand_raw(text) &&
                       std::ranges::count(kTruthValues, lower_case(text)) == 0;
  out << (is_word ? YAML::Auto : YAML::DoubleQuoted) << repaired_utf8(text);
}

void emit_node(YAML::Emitter& out, const Node& node, YAML::EMITTER_MANIP style) {
  constexpr std::size_t kWidth = 118;
  if (node.kind == Node::Kind::kNull) out << YAML::LowerNull << YAML::Null;
  if (node.kind == Node::Kind::kScalar) out << node.text;
  if (node.kind == Node::Kind::kText) emit_text(out, node.text);
  if (node.kind != Node::Kind::kMap && node.kind != Node::Kind::kList) return;
  const bool is_map = node.kind == Node::Kind::kMap;
  out << style << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Node& child : node.children) {
    if (is_map) emit_text(out, child.key);
    const std::string& text = child.text;
    if (style == YAML::Block && text.ends_with('\n') && !text.ends_with("\n\n") &&
        text.find_first_not_of(" \t\n") == text.find_first_not_of('\n') && text.size() > 1 && can_stand_raw(text)) {
      out << YAML::Literal << text.substr(0, text.size() - 1);
    } else {
      const bool has_keys =
          child.kind == Node::Kind::kMap || (!child.children.empty() && child.children[0].kind == Node::Kind::kMap);
      const bool is_long = style == YAML::Block && has_keys && child.key.size() + yaml_line(child).size() > kWidth;
      emit_node(out, child, is_long ? YAML::Block : YAML::Flow);
    }
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

std::string emitted(const Node& node, YAML::EMITTER_MANIP style) {
  YAML::Emitter out;
  emit_node(out, node, style);
  return out.c_str();
}

nlohmann::ordered_json json_value(const Node& node) {
  using Json = nlohmann::ordered_json;
  if (node.kind == Node::Kind::kScalar && Json::accept(node.text)) return Json::parse(node.text);
  if (node.kind == Node::Kind::kScalar || node.kind == Node::Kind::kText) return repaired_utf8(node.text);
  if (node.kind == Node::Kind::kNull) return nullptr;
  Json json = node.kind == Node::Kind::kMap ? Json::object() : Json::array();
  for (const Node& child : node.children)
    (json.is_object() ? json[child.key] : json.emplace_back()) = json_value(child);
  return json;
}

}  // namespace

std::string yaml_document(const Node& map) { return emitted(map, YAML::Block) + '\n'; }
std::string yaml_line(const Node& node) { return emitted(node, YAML::Flow); }
std::string json_line(const Node& node) { return json_value(node).dump(-1, ' ', true); }

}  // namespace cubesim
