// A table of keys. It drives reading, writing, suggestions, `tune`'s account, the schema and the manual's tables.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/base/dtype.h"
#include "models/input/field.h"

namespace cubesim {

// The forms that a value may take, besides a map of the keys below it.
struct Form {
  std::string_view type;  // In JSON Schema's words. An "object" has keys of the user's choice.
  Names words;
  Names axes;                // One size for each: a list, or a map by these names.
  bool may_be_list = false;  // Of such values.
};

// A key's tie to the variable that holds its value.
struct Binding {
  Form form;
  std::function<void(const Field&)>
      read;                     // Called for a key that is left out too, after the keys above it in the table.
  std::function<Node()> write;  // A null node leaves the key out, and all below it.
};

struct Key {
  std::string path;  // Dotted.
  Binding binding;
  std::string usual;  // The default, as the manual puts it. For a required key, "required: " and an example.
  std::string meaning;
  // 0 for a key that says what is computed. The others say how: `tune` may change them, and it prices its changes stage
  // by stage, so keys that only make sense together share one.
  int stage = 0;
  std::vector<Synonym> spellings;  // The vendor's, each with the key or the axis that it stands for.

  [[nodiscard]] std::string_view name() const { return std::string_view(path).substr(path.rfind('.') + 1); }
  [[nodiscard]] std::string_view parent() const;
  [[nodiscard]] bool is_required() const { return usual.starts_with("required"); }
  [[nodiscard]] bool is_open() const { return binding.form.type == "object"; }
};
using Keys = std::vector<Key>;  // Each before those below it.

// Throws InputError for a bad value, and for an unknown key anywhere below the top level.
void read_keys(const Keys& keys, const Field& document);
void write_keys(const Keys& keys, Node& document);
// The names in the map at a dotted path, where "" is the top level.
Names names_below(const Keys& keys, std::string_view path);

// A variable that keeps its value when the key is left out. If it is an empty optional, it is not written.
template <typename Value, typename Read, typename Write>
Binding bound(Value& value, Form form, Read read, Write write) {
  return {std::move(form),
          [&value, read](const Field& field) {
            if (field) value = read(field);
          },
          [&value, write]() -> Node {
            if constexpr (requires { value.has_value(); }) {
              return value ? write(*value) : Node{};
            } else {
              return write(value);
            }
          }};
}

template <typename Enum>
std::string word_for(Enum value, const Names& names) {
  return std::string(names.at(static_cast<std::size_t>(value)));
}

Binding section_value(bool written = true);
Binding text_value(std::string& value);  // Not written if it is empty.
Binding dtype_value(DType& value, bool may_be_packed = false);
Binding dtype_value(std::optional<DType>& value);
Binding l2_bypass_value(bool& value);
Binding sizes_value(const Names& axes, const std::vector<std::int64_t*>& sizes);

template <typename Value>
Binding size_value(Value& value) {
  return bound(value, {"integer"}, std::mem_fn(&Field::size), integer_node);
}

template <typename Value>
Binding bounded_value(Value& value, std::int64_t low, std::int64_t high) {
  const auto read = [=](const Field& field) { return field.integer(low, high); };
  return bound(value, {low > 0 ? "integer" : "number"}, read, integer_node);
}

template <typename Value>
Binding switch_value(Value& value) {
  return bound(value, {.words = {"false", "true"}}, std::mem_fn(&Field::boolean), boolean_node);
}

// `names` are in the order of the enumeration.
template <typename Enum, typename Value>
Binding choice_value(Value& value, const Names& names, const std::vector<Synonym>& synonyms = {}) {
  return bound(
      value, {.words = names}, [=](const Field& field) { return field.choice<Enum>(names, synonyms); },
      [=](Enum chosen) { return text_node(word_for(chosen, names)); });
}

}  // namespace cubesim
