#include "models/input/field.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "models/input/limits.h"
#include "models/input/numbers.h"
#include "models/input/slips.h"
#include "models/input/text.h"
#include "models/input/yaml_writer.h"

namespace cubesim {
namespace {

std::string unknown_key_remedy(const std::string& key, const Names& keys) {
  if (const auto lookalike = find_lookalike(key)) return lookalike->remedy;
  if (key.find_first_of(":=") != std::string::npos) return "Write key: value, with a space after the colon";
  if (parse_number(key)) return "Write numbers without commas, and lists in square brackets";
  return spelling_remedy(key, keys);
}

}  // namespace

std::string_view usual_name(std::string_view word, std::span<const Synonym> synonyms) {
  const std::string plain = folded(word);
  const auto found = std::ranges::find_if(synonyms, [&](const Synonym& entry) { return folded(entry.other) == plain; });
  return found == synonyms.end() ? word : found->name;
}

void Field::expect_keys(const Names& keys) const {
  if (!*this) return;
  if (!is_map()) {
    refuse("expected keys with values, but found " + shown(),
           fmt::format("Write it as {{{}: ...}}, with a space after each colon", keys.front()));
  }
  std::vector<std::string> known(keys.size());
  std::ranges::transform(keys, known.begin(), folded);
  for (const Node& entry : node_->children) {
    if (std::ranges::find(known, entry.folded_key) != known.end()) continue;
    throw InputError(entry.where, path_, "unknown key " + in_quotes(entry.key), unknown_key_remedy(entry.key, keys));
  }
}

Field Field::operator[](std::string_view key) const {
  const Node* child = is_map() ? node_->find(key) : nullptr;
  if (child != nullptr) (*places_)[path_of(key)] = child->where;
  return {child, path_of(key), child != nullptr ? child->where : where_, places_};
}

Field Field::required(std::string_view key, std::string_view example) const {
  Field child = (*this)[key];
  if (!child) child.refuse("a value is required", fmt::format("Add one, such as {}: {}", key, example));
  return child;
}

std::vector<Field> Field::items() const {
  if (!is_list()) refuse("expected a list, but found " + shown(), "Write it in square brackets");
  std::vector<Field> items;
  for (const Node& item : node_->children) items.emplace_back(item, path_, *places_);
  return items;
}

std::vector<Field> Field::entries() const {
  std::vector<Field> entries;
  for (const Node& entry : node_->children) entries.emplace_back(entry, path_of(entry.key), *places_);
  return entries;
}

const std::string& Field::text() const {
  if (!is_scalar()) refuse("expected one value, but found " + shown(), "If it is text, put it in quotes");
  return node_->text;
}

double Field::number() const {
  const std::optional<double> value = is_scalar() ? parse_number(node_->text) : std::nullopt;
  if (!value) refuse("expected a finite number, but found " + shown(), "Write it in digits, with no unit or comma");
  return *value;
}

double Field::whole_number() const {
  const double value = number();
  if (value != std::floor(value)) {
    refuse(shown() + " is not a whole number", fmt::format("Use {} or {}", std::floor(value), std::ceil(value)));
  }
  // In much of the world 8.000 is eight thousand.
  if (value != 0 && node_->text.ends_with(".000")) {
    refuse(shown() + " is ambiguous", fmt::format("Write {} or {}", value, value * 1000));
  }
  return value;
}

std::int64_t Field::integer(std::int64_t low, std::int64_t high) const {
  const double value = whole_number();
  if (value < static_cast<double>(low) || value > static_cast<double>(high)) {
    refuse(shown() + " is out of range", high == low + 1 ? fmt::format("Use {} or {}", low, high)
                                                         : fmt::format("Use a whole number from {} to {}", low, high));
  }
  return static_cast<std::int64_t>(value);
}

std::int64_t Field::size() const {
  const double value = whole_number();
  if (value < 1) refuse(shown() + " is not positive", "Use a whole number of at least 1");
  if (value > static_cast<double>(limit_value(Limit::kDimension))) {
    refuse_over_limit(Limit::kDimension, where_, path_, shown() + " is too large");
  }
  return static_cast<std::int64_t>(value);
}

std::vector<std::int64_t> Field::sizes(const Names& axes) const {
  std::vector<std::int64_t> sizes;
  if (is_map()) {
    expect_keys(axes);
    for (const std::string_view axis : axes) sizes.push_back(required(axis, "128").size());
    return sizes;
  }
  if (!is_list() || node_->children.size() != axes.size()) {
    refuse(fmt::format("expected a list of {} sizes, but found {}", axes.size(), shown()),
           fmt::format("Write it as [{}]", fmt::join(axes, ", ")));
  }
  for (const Field& item : items()) sizes.push_back(item.size());
  return sizes;
}

std::optional<bool> Field::as_boolean() const {
  if (!is_scalar()) return std::nullopt;
  const std::string word = lower_case(node_->text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

bool Field::boolean() const {
  const std::optional<bool> value = as_boolean();
  if (!value) refuse("expected true or false, but found " + shown(), "Use true or false");
  return *value;
}

std::size_t Field::index_among(std::span<const std::string_view> names, std::span<const Synonym> synonyms) const {
  const Names choices(names.begin(), names.end());
  if (!is_scalar()) refuse("expected a name, but found " + shown(), "Use " + listed(choices));
  const auto found = std::ranges::find(names, folded(usual_name(node_->text, synonyms)), folded);
  if (found == names.end()) refuse("unknown value " + shown(), spelling_remedy(node_->text, choices));
  return static_cast<std::size_t>(found - names.begin());
}

void Field::refuse(const std::string& problem, const std::string& remedy) const {
  const std::optional<Lookalike> lookalike = find_lookalike(problem);
  throw InputError(where_, path_, problem, lookalike ? lookalike->remedy : remedy);
}

std::string Field::path_of(std::string_view key) const { return (path_.empty() ? "" : path_ + ".") + std::string(key); }

std::string Field::shown() const {
  if (!*this) return "nothing";
  if (is_map()) return "a map";
  if (!is_list()) return in_quotes(node_->text);
  const std::string line = yaml_line(*node_);
  const bool is_mistyped = !node_->warning.empty() || find_lookalike(line);
  return fmt::format("a list of {}{}", node_->children.size(), is_mistyped ? ", " + in_quotes(line) : "");
}

}  // namespace cubesim
