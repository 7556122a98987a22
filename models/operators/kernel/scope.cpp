#include "models/operators/kernel/scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/text.h"

namespace cubesim::kernel {
namespace {

using OperationNames = std::map<std::string_view, Operation>;

const OperationNames& operator_signs() {
  static const OperationNames kSigns{
      {"?", Operation::kChoose},      {"&&", Operation::kAnd},      {"||", Operation::kOr},
      {"+", Operation::kAdd},         {"-", Operation::kSubtract},  {"*", Operation::kMultiply},
      {"/", Operation::kDivide},      {"%", Operation::kRemainder}, {"<<", Operation::kShiftLeft},
      {">>", Operation::kShiftRight}, {"&", Operation::kBitAnd},    {"|", Operation::kBitOr},
      {"^", Operation::kBitXor},      {"==", Operation::kEqual},    {"!=", Operation::kUnequal},
      {"<", Operation::kLess},        {"<=", Operation::kAtMost},   {">", Operation::kGreater},
      {">=", Operation::kAtLeast},    {"!", Operation::kEqual}};
  return kSigns;
}

Operation function_operation(const Term& call) {
  constexpr std::array kFunctions{Operation::kMin, Operation::kMax, Operation::kCeilDiv, Operation::kRoundUp};
  const std::size_t index =
      word_index({Term::Kind::kName, call.text, call.spot}, {"min", "max", "ceil_div", "round_up"}, "function");
  if (call.parts.size() != 2) throw TextError(call.spot, fmt::format("{} takes two numbers", call.text));
  return kFunctions.at(index);
}

std::string signature_text(const Term& call, const Names& parameters) {
  std::string text;
  for (const std::string_view parameter : parameters) text += (text.empty() ? "" : ", ") + std::string(parameter);
  return fmt::format("Write {}({})", call.text, text);
}

}  // namespace

std::size_t word_index(const Term& term, const Names& words, std::string_view what) {
  if (term.kind != Term::Kind::kName)
    throw TextError(term.spot, fmt::format("expected a {}", what), "Use " + listed(words));
  const auto exact = std::find(words.begin(), words.end(), term.text);
  if (exact != words.end()) return static_cast<std::size_t>(exact - words.begin());
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (folded(words[index]) == folded(term.text)) return index;
  }
  throw TextError(term.spot, fmt::format("there is no {} {}", what, in_quotes(term.text)),
                  spelling_remedy(term.text, words));
}

std::vector<const Term*> bind_arguments(const Term& call, const Names& parameters, std::size_t required,
                                        const Names& switches) {
  static const Term kSwitchedOn{Term::Kind::kNumber, "1"};
  std::vector<const Term*> bound(parameters.size());
  std::size_t position = 0;
  for (const Term& argument : call.parts) {
    const bool is_named = argument.kind == Term::Kind::kNamed;
    const bool is_switch = argument.kind == Term::Kind::kName && position >= std::min<std::size_t>(required, 1) &&
                           std::find(switches.begin(), switches.end(), argument.text) != switches.end();
    const std::size_t index =
        is_named || is_switch ? word_index({Term::Kind::kName, argument.text, argument.spot}, parameters, "parameter")
                              : position++;
    if (index >= bound.size()) throw TextError(argument.spot, "too many arguments", signature_text(call, parameters));
    if (bound[index] != nullptr) throw TextError(argument.spot, fmt::format("{} is given twice", parameters[index]));
    bound[index] = is_named ? &argument.parts.front() : &argument;
    if (is_switch) bound[index] = &kSwitchedOn;
  }
  for (std::size_t index = 0; index < required; ++index) {
    if (bound[index] != nullptr) continue;
    throw TextError(call.spot, fmt::format("{} needs {}", call.text, parameters[index]),
                    signature_text(call, parameters));
  }
  return bound;
}

void Scope::close() {
  for (const std::string_view name : blocks_.back()) definitions_.erase(name);
  blocks_.pop_back();
}

void Scope::define(const Term& name, Meaning meaning) {
  const auto [entry, is_new] = definitions_.try_emplace(name.text, Definition{meaning, name.spot});
  if (!is_new) {
    const int line = entry->second.spot.line;
    throw TextError(
        name.spot,
        in_quotes(name.text) + (line > 0 ? fmt::format(" is already defined at line {}", line) : " is built in"),
        "Choose another name");
  }
  blocks_.back().push_back(name.text);
}

const Meaning* Scope::find(std::string_view name) const {
  const auto entry = definitions_.find(name);
  return entry == definitions_.end() ? nullptr : &entry->second.meaning;
}

const Meaning& Scope::meaning(const Term& name) const {
  if (const Meaning* found = find(name.text)) return *found;
  Names known;
  for (const auto& [text, definition] : definitions_) known.push_back(text);
  const std::optional<std::string_view> nearest = nearest_spelling(name.text, known);
  throw TextError(name.spot, in_quotes(name.text) + " is not defined",
                  nearest ? fmt::format("Did you mean {}?", *nearest) : "Define it above this line");
}

Names Scope::procedure_names() const {
  Names names;
  for (const auto& [text, definition] : definitions_) {
    if (std::holds_alternative<const Procedure*>(definition.meaning)) names.push_back(text);
  }
  return names;
}

Expression Scope::expression(const Term& term) const {
  switch (term.kind) {
    case Term::Kind::kNumber:
      return constant(integer_literal(term), term.spot);
    case Term::Kind::kName:
    case Term::Kind::kIndex:
      return named_value(term);
    case Term::Kind::kOperator:
    case Term::Kind::kCall:
      return operation(term);
    default:
      throw TextError(term.spot, "expected a number here");
  }
}

Expression Scope::operation(const Term& term) const {
  Expression result{term.kind == Term::Kind::kCall ? function_operation(term) : operator_signs().at(term.text),
                    term.spot};
  if (term.parts.size() == 1) result.operands.push_back(constant(0));  // -x is 0 - x, and !x is 0 == x.
  for (const Term& part : term.parts) result.operands.push_back(expression(part));
  return result;
}

Expression Scope::named_value(const Term& term) const {
  const Meaning& named = meaning(term);
  if (term.parts.empty()) {
    if (const auto* value = std::get_if<Integer>(&named)) return constant(*value, term.spot);
    if (const auto* variable = std::get_if<Variable>(&named)) {
      return {Operation::kVariable, term.spot, static_cast<Integer>(variable->slot)};
    }
    throw TextError(term.spot, in_quotes(term.text) + " is not a number");
  }
  const auto* table = std::get_if<const std::vector<Integer>*>(&named);
  if (table == nullptr || term.parts.size() != 1) {
    throw TextError(term.spot, "expected a number here", "Only a list of constants gives one, with one index");
  }
  return {Operation::kLookUp, term.spot, 0, *table, {expression(term.parts.front())}};
}

Place Scope::place(const Term& term) const {
  if (term.kind == Term::Kind::kCall && term.text == "region") return byte_region(term);
  const bool is_named = term.kind == Term::Kind::kName || term.kind == Term::Kind::kIndex;
  const auto* array = is_named ? std::get_if<const Array*>(&meaning(term)) : nullptr;
  if (array == nullptr) throw TextError(term.spot, "expected a tensor or a buffer");
  const std::vector<Integer>& shape = (*array)->shape;
  if (term.parts.size() > shape.size()) {
    throw TextError(term.parts[shape.size()].spot,
                    fmt::format("too many subscripts: {} takes {}", term.text, shape.size()));
  }
  Place result{*array, term.spot};
  for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
    result.subscripts.push_back(dimension < term.parts.size() ? subscript(term.parts[dimension], shape[dimension])
                                                              : Subscript{constant(0), constant(shape[dimension])});
  }
  return result;
}

Subscript Scope::subscript(const Term& term, Integer extent) const {
  if (term.kind != Term::Kind::kRange && term.kind != Term::Kind::kCounted)
    return {expression(term), constant(1), true};
  const auto bound = [this](const Term& part, Integer usual) {
    return part.kind == Term::Kind::kOmitted ? constant(usual) : expression(part);
  };
  return {bound(term.parts[0], 0), bound(term.parts[1], extent), term.kind == Term::Kind::kCounted};
}

Place Scope::byte_region(const Term& call) const {
  const std::vector<const Term*> arguments =
      bind_arguments(call, {"tensor", "offset", "row_bytes", "rows", "stride"}, 3);
  Place result = place(*arguments[0]);
  if (arguments[0]->kind != Term::Kind::kName || result.array->buffer) {
    throw TextError(arguments[0]->spot, "expected the name of a tensor");
  }
  result.bytes = {expression(*arguments[1]), expression(*arguments[2]),
                  arguments[3] != nullptr ? expression(*arguments[3]) : constant(1),
                  expression(*arguments[arguments[4] != nullptr ? 4 : 2])};
  return result;
}

}  // namespace cubesim::kernel
