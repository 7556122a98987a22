// Between the released types and the simulator's, which are named cubesim:: in this folder.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <variant>

#include "api/released/fields.h"
#include "models/reports/result.h"
#include "models/scenario/plan.h"

namespace cubesim::released {

[[noreturn]] void refuse_later_ability();

void convert(const Chip& from, Platform& to);
void convert(const Platform& from, Chip& to);
void convert(const Scenario& from, cubesim::Scenario& to);
void convert(const cubesim::Scenario& from, Scenario& to);
void convert(const Program& from, cubesim::Program& to);
void convert(const cubesim::Program& from, Program& to);

template <typename From, typename To>
void convert(const From& from, To& to);

template <typename To, typename From>
To converted(const From& from) {
  To to{};
  convert(from, to);
  return to;
}

template <typename Type>
concept HasFields = !std::is_null_pointer_v<decltype(kFields<Type>)>;

template <typename From, typename To, std::size_t... Index>
void convert_each(const From& from, To to, std::index_sequence<Index...> /*fields*/) {
  (convert(std::get<Index>(from), std::get<Index>(to)), ...);
}

template <std::size_t Index = 0, typename From, typename To>
void convert_alternative(const From& from, To& to) {
  if constexpr (Index == std::variant_size_v<Instruction>) {
    refuse_later_ability();
  } else if (from.index() == Index) {
    convert(std::get<Index>(from), to.template emplace<Index>());
  } else {
    convert_alternative<Index + 1>(from, to);
  }
}

template <typename From, typename To>
void convert(const From& from, To& to) {
  if constexpr (std::is_enum_v<To>) {
    if (static_cast<int>(from) >= kValues<To>) refuse_later_ability();
    to = static_cast<To>(from);
  } else if constexpr (HasFields<From> || HasFields<To>) {
    if constexpr (requires { from.scale.size; }) {
      if (from.scale.size.count > 0) refuse_later_ability();
    } else if constexpr (std::is_same_v<From, cubesim::VectorOp>) {
      if (from.repeats > 0) refuse_later_ability();
    } else if constexpr (std::is_same_v<From, cubesim::CrossCoreWait>) {
      if (from.from) refuse_later_ability();
    }
    constexpr auto kTie = kFields<std::conditional_t<HasFields<From>, From, To>>;
    convert_each(kTie(from), kTie(to), std::make_index_sequence<std::tuple_size_v<decltype(kTie(to))>>());
  } else if constexpr (std::is_same_v<From, To> || std::is_same_v<To, std::string_view>) {
    to = from;
  } else if constexpr (requires { from.has_value(); }) {
    to = from ? To(converted<typename To::value_type>(*from)) : std::nullopt;
  } else if constexpr (requires { from.index(); }) {
    convert_alternative(from, to);
  } else {
    if constexpr (requires { to.resize(0); }) to.resize(from.size());
    for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) convert(from.data()[i], to.data()[i]);
  }
}

}  // namespace cubesim::released
