#include "models/operators/source/build/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "models/input/text.h"
#include "models/operators/source/build/tokens.h"

namespace cubesim::ascendc {
namespace {

constexpr std::int64_t kMostElements = std::int64_t{1} << 40;

std::string literal_of(const Field& field) {
  std::string word = lower_case(field.text());
  if (word == "true" || word == "false") return word;
  const double number = field.number();
  const bool is_whole =
      number == std::floor(number) && std::abs(number) <= 0x1p53 && word.find('.') == std::string::npos;
  return is_whole ? fmt::format("{:.0f}", number) : fmt::format("{:#}", number);
}

const ElementType* type_named(const Field& field) {
  Names names;
  std::vector<Synonym> synonyms{{"float16", "fp16"}, {"float32", "fp32"}, {"bfloat16", "bf16"}};
  for (const ElementType& type : element_types()) {
    names.push_back(type.name);
    synonyms.insert(synonyms.end(), {{type.in_cpp, type.name}, {type.constant, type.name}});
  }
  return &element_types()[field ? field.choice<std::size_t>(names, synonyms) : 0];
}

Argument tensor_of(const Field& map) {
  map.expect_keys({"shape", "dtype", "values"});
  const Field shape = map["shape"];
  std::int64_t elements = 1;
  for (const Field& size : shape.is_list() ? shape.items() : std::vector{shape}) {
    const std::int64_t length = size.integer(1, kMostElements);
    if (length > kMostElements / elements) shape.refuse("no chip holds this tensor", "Use a smaller shape");
    elements *= length;
  }
  const ElementType& type = *type_named(map["dtype"]);
  std::string values;
  if (const Field given = map["values"]) {
    if (std::ssize(given.items()) > elements) given.refuse("there are more values than elements", "Use a larger shape");
    for (const Field& value : given.items()) values += ", " + literal_of(value);
  }
  return {map.where(),
          fmt::format("::cubesim::recorder::tensor_argument<{}>(::cubesim::recorder::Site(), {}{})", type.in_cpp,
                      elements, values),
          &type};
}

std::vector<Member> members_of(const Field& map) {
  std::vector<Member> members;
  for (const Field& field : map.entries()) {
    const std::string& name = field.node().key;
    if (name == "struct") continue;
    if (!is_identifier(name))
      field.refuse(in_quotes(name) + " cannot be a member's name", "Spell it as the struct does");
    Member& member = members.emplace_back(Member{.name = name, .is_array = field.is_list()});
    if (field.is_map()) {
      member.members = members_of(field);
    } else {
      for (const Field& item : field.is_list() ? field.items() : std::vector{field})
        member.values.push_back(literal_of(item));
    }
  }
  return members;
}

}  // namespace

std::span<const ElementType> element_types() {
  static constexpr auto kTypes = std::to_array<ElementType>({
      {"fp16", "half", 1, "DT_FLOAT16"},
      {"bf16", "bfloat16_t", 27, "DT_BF16"},
      {"fp32", "float", 0, "DT_FLOAT"},
      {"int8", "int8_t", 2, "DT_INT8"},
      {"int16", "int16_t", 6, "DT_INT16"},
      {"int32", "int32_t", 3, "DT_INT32"},
      {"int64", "int64_t", 9, "DT_INT64"},
      {"uint8", "uint8_t", 4, "DT_UINT8"},
      {"uint16", "uint16_t", 7, "DT_UINT16"},
      {"uint32", "uint32_t", 8, "DT_UINT32"},
      {"uint64", "uint64_t", 10, "DT_UINT64"},
      {"bool", "bool", 12, "DT_BOOL"},
      {"int4", "int4b_t", 29, "DT_INT4"},
      {"fp8", "fp8_e4m3fn_t", 36, "DT_FLOAT8_E4M3FN"},
      {"hif8", "hifloat8_t", 34, "DT_HIFLOAT8"},
  });
  return kTypes;
}

std::vector<Argument> read_arguments(const Field& list) {
  if (!list.is_list()) list.refuse("expected a list", "Write, for example, [{shape: [8, 2048], dtype: fp16}, 16384]");
  std::vector<Argument> arguments;
  for (const Field& item : list.items()) {
    if (!item.is_map()) {
      arguments.push_back({item.where(), item ? literal_of(item) : "nullptr"});
    } else if ((item["shape"] || item["dtype"]) && !item["struct"]) {
      static_cast<void>(item.required("shape", "[8, 2048]"));
      arguments.push_back(tensor_of(item));
    } else {
      arguments.push_back({.where = item.where(),
                           .struct_name = item["struct"] ? item["struct"].text() : "",
                           .members = members_of(item)});
    }
  }
  return arguments;
}

}  // namespace cubesim::ascendc
