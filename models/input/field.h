// One key of a document, read as a typed value. Every refusal names the file, the line and the dotted key.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/input/node.h"
#include "models/input/spelling.h"

namespace cubesim {

struct Synonym {
  std::string_view other;
  std::string_view name;
};

class Field {
 public:
  using Places = std::map<std::string, Location>;

  // `places` learns where each key that is looked up was written.
  Field(const Node& node, std::string path, Places& places) : Field(&node, std::move(path), node.where, &places) {}

  // False for a key that is left out or has no value.
  explicit operator bool() const { return node_ != nullptr && node_->kind != Node::Kind::kNull; }
  [[nodiscard]] bool is_map() const { return *this && node_->kind == Node::Kind::kMap; }
  [[nodiscard]] bool is_list() const { return *this && node_->kind == Node::Kind::kList; }
  [[nodiscard]] bool is_scalar() const { return *this && !is_map() && !is_list(); }
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  // The root of another file that gives this key's value.
  [[nodiscard]] Field continued_in(const Node& root) const { return {root, path_, *places_}; }

  // Refuses anything but a map with no other keys than these. A field that is left out counts as an empty map.
  void expect_keys(const Names& keys) const;
  [[nodiscard]] Field operator[](std::string_view key) const;
  [[nodiscard]] Field required(std::string_view key, std::string_view example) const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<Field> entries() const;  // Of a map whose keys are the user's own.

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::int64_t size() const;  // From 1 to Limit::kDimension.
  // One size for each axis: a list, or a map by the axes' names.
  [[nodiscard]] std::vector<std::int64_t> sizes(const Names& axes) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::optional<bool> as_boolean() const;  // Empty if it is anything else.

  // `names` are in the order of the enumeration.
  template <typename Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> names, std::span<const Synonym> synonyms = {}) const {
    return static_cast<Enum>(index_among(names, synonyms));
  }

  [[noreturn]] void refuse(const std::string& problem, const std::string& remedy) const;

 private:
  Field(const Node* node, std::string path, Location where, Places* places)
      : node_(node), path_(std::move(path)), where_(std::move(where)), places_(places) {}

  [[nodiscard]] std::string path_of(std::string_view key) const;
  [[nodiscard]] std::string shown() const;
  [[nodiscard]] double whole_number() const;
  [[nodiscard]] std::size_t index_among(std::span<const std::string_view> names,
                                        std::span<const Synonym> synonyms) const;

  const Node* node_;
  std::string path_;
  Location where_;  // The parent's, for a key that is left out.
  Places* places_;
};

// The name of which `word` is a synonym, or else `word`.
std::string_view usual_name(std::string_view word, std::span<const Synonym> synonyms);

}  // namespace cubesim
