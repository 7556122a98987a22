#include "models/operators/keys.h"

#include <algorithm>
#include <array>

namespace cubesim {
namespace {

constexpr auto kDTypeSynonyms = std::to_array<Synonym>({
    {"half", "fp16"},       {"float16", "fp16"},    {"f16", "fp16"},        {"dt_float16", "fp16"},
    {"bfloat16", "bf16"},   {"bfloat16_t", "bf16"}, {"dt_bf16", "bf16"},    {"float", "fp32"},
    {"float32", "fp32"},    {"f32", "fp32"},        {"dt_float", "fp32"},   {"hfloat32", "hf32"},
    {"int8_t", "int8"},     {"i8", "int8"},         {"s8", "int8"},         {"dt_int8", "int8"},
    {"int32_t", "int32"},   {"i32", "int32"},       {"s32", "int32"},       {"dt_int32", "int32"},
    {"float8", "fp8"},      {"fp8_e4m3", "fp8"},    {"fp8_e5m2", "fp8"},    {"float8_e4m3fn", "fp8"},
    {"float8_e5m2", "fp8"}, {"hifloat8", "hif8"},   {"hifloat8_t", "hif8"},
});

Field field_at(const Field& document, std::string_view path) {
  if (path.empty()) return document;
  const std::size_t dot = path.find('.');
  return dot == std::string_view::npos ? document[path] : field_at(document[path.substr(0, dot)], path.substr(dot + 1));
}

Node* node_at(Node* document, std::string_view path) {
  if (document == nullptr || path.empty()) return document;
  const std::size_t dot = path.find('.');
  return node_at(document->find(path.substr(0, dot)), dot == std::string_view::npos ? "" : path.substr(dot + 1));
}

}  // namespace

std::string_view Key::parent() const {
  const std::size_t dot = path.rfind('.');
  return std::string_view(path).substr(0, dot == std::string::npos ? 0 : dot);
}

Names names_below(const Keys& keys, std::string_view path) {
  Names names;
  for (const Key& key : keys) {
    if (key.path == path && !key.binding.form.axes.empty()) return key.binding.form.axes;
    if (key.parent() == path && std::ranges::count(names, key.name()) == 0) names.push_back(key.name());
  }
  return names;
}

void read_keys(const Keys& keys, const Field& document) {
  for (const Key& key : keys) {
    const Field parent = field_at(document, key.parent());
    const Field field =
        key.is_required() ? parent.required(key.name(), key.usual.substr(key.usual.find(' ') + 1)) : parent[key.name()];
    const Form& form = key.binding.form;
    const bool is_short_form = !field.is_map() && (!form.words.empty() || form.type == "array");
    if (field && !is_short_form && form.axes.empty()) {
      if (const Names names = names_below(keys, key.path); !names.empty()) field.expect_keys(names);
    }
    key.binding.read(field);
  }
}

void write_keys(const Keys& keys, Node& document) {
  for (const Key& key : keys) {
    Node* parent = node_at(&document, key.parent());
    if (parent == nullptr || parent->kind != Node::Kind::kMap) continue;
    if (Node value = key.binding.write(); value.kind != Node::Kind::kNull) parent->add(key.name(), std::move(value));
  }
}

Binding section_value(bool written) {
  return {{}, [](const Field& /*field*/) {}, [written] { return written ? map_node() : Node{}; }};
}

Binding text_value(std::string& value) {
  return bound(value, {"string"}, std::mem_fn(&Field::text),
               [](const std::string& text) { return text.empty() ? Node{} : text_node(text); });
}

Binding dtype_value(DType& value, bool may_be_packed) {
  return choice_value<DType>(
      value, {kDTypeNames.begin(), may_be_packed ? kDTypeNames.end() : kDTypeNames.begin() + kWholeByteTypes},
      {kDTypeSynonyms.begin(), kDTypeSynonyms.end()});
}

Binding dtype_value(std::optional<DType>& value) {
  return choice_value<DType>(value, {kDTypeNames.begin(), kDTypeNames.begin() + kWholeByteTypes},
                             {kDTypeSynonyms.begin(), kDTypeSynonyms.end()});
}

Binding l2_bypass_value(bool& value) { return choice_value<bool>(value, {"normal", "bypass"}); }

Binding sizes_value(const Names& axes, const std::vector<std::int64_t*>& sizes) {
  return {{.axes = axes},
          [=](const Field& field) {
            if (!field) return;
            const std::vector<std::int64_t> given = field.sizes(axes);
            for (std::size_t axis = 0; axis < sizes.size(); ++axis) *sizes[axis] = given[axis];
          },
          [=] {
            Node list = list_node({});
            for (const std::int64_t* size : sizes) list.children.push_back(integer_node(*size));
            return list;
          }};
}

}  // namespace cubesim
