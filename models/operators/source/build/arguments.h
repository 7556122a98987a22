// The arguments that a scenario gives a kernel, as C++.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/input/field.h"

namespace cubesim::ascendc {

struct ElementType {
  std::string_view name;
  std::string_view in_cpp;
  int number = 0;  // The operator framework's, as in DT_FLOAT16.
  std::string_view constant;
};

std::span<const ElementType> element_types();

struct Member {
  std::string name;
  std::vector<std::string> values;  // One literal, or those of an array.
  bool is_array = false;
  std::vector<Member> members;  // Of a struct inside.
};

struct Argument {
  Location where;
  std::string expression;  // Empty for a struct.
  const ElementType* tensor_type = nullptr;
  std::string struct_name;  // If it was given.
  std::vector<Member> members;
};

std::vector<Argument> read_arguments(const Field& list);  // Throws InputError.

}  // namespace cubesim::ascendc
