#include "tests/models/scenario/key_docs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "models/chip/catalog.h"
#include "models/operators/family.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/keys.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {
namespace {

using Schema = nlohmann::ordered_json;

Schema object_schema(const Schema& properties) {
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Schema chip_schema() {
  Schema properties{{"base", {{"type", "string"}}},
                    {"name", {{"type", "string"}}},
                    {"architecture", {{"enum", architecture_names()}}}};
  return {{{"description", "A what-if chip. `cubesim chips NAME` lists every key."},
           {"type", "object"},
           {"properties", properties},
           {"propertyNames", {{"enum", chip_keys()}}}},
          {{"enum", builtin_chip_names()}}};
}

Schema map_schema(std::string_view path);

Schema value_schema(const Key& key) {
  const Form& form = key.binding.form;
  const Schema size{{"type", "integer"}, {"minimum", 1}};
  Schema forms = key.path == "chip" ? chip_schema() : Schema::array();
  if (!form.axes.empty()) {
    Schema by_name;
    for (const std::string_view axis : form.axes) by_name[std::string(axis)] = size;
    forms.push_back(
        {{"type", "array"}, {"items", size}, {"minItems", form.axes.size()}, {"maxItems", form.axes.size()}});
    forms.emplace_back(object_schema(by_name))["required"] = form.axes;
  } else if (!keys_at(key.path).empty()) {
    forms.push_back(map_schema(key.path));
  }
  Schema words;
  for (const std::string_view word : form.words)
    words.push_back(Schema::accept(word) ? Schema::parse(word) : Schema(word));
  if (!words.empty()) forms.push_back({{"enum", words}});
  if (!form.type.empty()) forms.push_back(form.type == "integer" ? size : Schema{{"type", form.type}});
  if (form.may_be_list) forms.push_back({{"type", "array"}, {"items", forms.back()}});
  Schema schema = forms.size() == 1 ? forms[0] : Schema{{"anyOf", forms}};
  if (!key.meaning.empty()) schema["description"] = key.meaning;
  return schema;
}

Schema map_schema(std::string_view path) {
  Schema schema = object_schema(Schema::object());
  for (const Key& key : all_keys()) {
    if (key.parent() != path) continue;
    schema["properties"][std::string(key.name())] = value_schema(key);
    if (key.is_required()) schema["required"].push_back(key.name());
  }
  return schema;
}

const Keys& keys_of_steps_alone() {
  static Step unused;
  static const Keys kKeys = step_keys(unused);
  return kKeys;
}

Schema step_schema() {
  Schema properties;
  for (const std::string_view name : keys_of_a_step())
    properties[std::string(name)] = {{"$ref", fmt::format("#/properties/{}", name)}};
  for (const Key& key : keys_of_steps_alone())
    properties[key.path] = key.binding.form.type.empty() ? Schema{{"description", key.meaning}} : value_schema(key);
  Schema schema = object_schema(properties);
  for (const Family* family : families()) schema["oneOf"].push_back({{"required", {family->name}}});
  schema["oneOf"].push_back({{"required", {"fixed_us"}}});
  return schema;
}

std::string values_text(const Key& key) {
  const Form& form = key.binding.form;
  if (!form.axes.empty()) return fmt::format("`[{}]`", fmt::join(form.axes, ", "));
  std::vector<std::string> words;
  for (const std::string_view word : form.words) {
    if (std::ranges::count(kDTypeNames, word) == 0) words.push_back(fmt::format("`{}`", word));
  }
  if (words.size() < form.words.size()) words.emplace_back("a type");
  return fmt::format("{}", fmt::join(words, ", "));
}

bool is_as_in_matmul(const Key& key) {
  constexpr std::string_view kPrefix = "grouped_";
  return key.path.starts_with(kPrefix) && find_key(key.path.substr(kPrefix.size())) != nullptr;
}

// Keys that would have the same row share it.
std::string table_of(const std::string& section, const Keys& keys = all_keys()) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const Key& key : keys) {
    const bool is_plain_top = key.parent().empty() && keys_at(key.path).empty();
    if (key.meaning.empty() || is_as_in_matmul(key) ||
        !(section.empty() ? is_plain_top : key.path.starts_with(section + ".")))
      continue;
    const std::string name = "`" + key.path.substr(section.empty() ? 0 : section.size() + 1) + "`";
    const std::string rest =
        fmt::format("{} | {} | {}", values_text(key), key.is_required() ? "required" : key.usual, key.meaning);
    if (const auto same = std::ranges::find(rows, rest, &decltype(rows)::value_type::second); same != rows.end()) {
      same->first += ", " + name;
    } else {
      rows.emplace_back(name, rest);
    }
  }
  std::string text = "| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const auto& [names, rest] : rows) text += fmt::format("| {} | {} |\n", names, rest);
  return text;
}

}  // namespace

std::string schema_text() {
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "cubesim scenario"},
                {"description", "One scenario, with its keys and values in their usual spellings."}};
  schema.update(map_schema(""));
  schema["patternProperties"][R"(^(x-|\.|\$schema$))"] = Schema::object();
  schema["properties"]["steps"]["items"] = step_schema();
  for (const Family* family : workload_families()) schema["oneOf"].push_back({{"required", {family->name}}});
  return boost::replace_all_copy(schema.dump(), "\"},", "\"},\n") + "\n";  // A line for each key.
}

std::string key_tables() {
  std::string text = table_of("");
  for (const std::string_view section : keys_at("")) {
    if (!keys_at(section).empty())
      text += fmt::format("\n### {}\n\n{}\n\n{}", section, find_key(section)->meaning, table_of(std::string(section)));
  }
  return text +
         "\n### A step\n\nAn entry of [`steps`](steps.md) has a workload with its sections, `measured`, and "
         "these.\n\n" +
         table_of("", keys_of_steps_alone());
}

}  // namespace cubesim
