// From a call as it is written to its arguments, each of the kind that its parameter takes.
#include <fmt/format.h>

#include "models/isa/calls.h"
#include "models/operators/kernel/call_forms.h"

namespace cubesim::kernel {
namespace {

Names pipe_words() {
  Names words;
  for (const Pipe pipe : kPipes) words.push_back(name_of(pipe));
  return words;
}

// Ascend C writes PIPE_MTE2.
Integer pipe_number(Term term, const Names& words) {
  if (lower_case(term.text).starts_with("pipe_")) term.text.remove_prefix(5);
  return static_cast<Integer>(word_index(term, words, "pipe"));
}

Integer event_number(const Term& term) {
  const std::size_t joint = term.text.find('_');
  if (term.kind != Term::Kind::kName || joint == std::string_view::npos) {
    throw TextError(term.spot, "expected the two pipes of a flag, such as MTE2_MTE1");
  }
  const auto pipe = [&](std::string_view text) { return pipe_number({term.kind, text, term.spot}, pipe_words()); };
  const Integer from = pipe(term.text.substr(0, joint));
  return from * std::ssize(kPipes) + pipe(term.text.substr(joint + 1));
}

Integer word_number(Takes takes, const Term& term) {
  switch (takes) {
    case Takes::kEvent:
      return event_number(term);
    case Takes::kDType:
      return static_cast<Integer>(dtype_named(term));
    case Takes::kPurpose:
      return static_cast<Integer>(word_index(term, {kPurposeWords.begin(), kPurposeWords.end()}, "purpose"));
    case Takes::kScope:
      return static_cast<Integer>(word_index(term, {kScopeWords.begin(), kScopeWords.end()}, "scope"));
    default:
      Names words = pipe_words();
      if (takes == Takes::kPipeOrAll) words.emplace_back("ALL");
      return pipe_number(term, words);
  }
}

Place checked_place(const Formal& formal, const Term& term, const Scope& scope) {
  Place place = scope.place(term);
  const bool is_buffer = place.array->buffer.has_value();
  if (formal.takes == Takes::kPlace || is_buffer == (formal.takes == Takes::kBuffer)) return place;
  throw TextError(term.spot, fmt::format("{} must be a {}, and {} is not", formal.name, is_buffer ? "tensor" : "buffer",
                                         place.array->name));
}

Actual compile_argument(const Formal& formal, const Term& term, const Scope& scope) {
  switch (formal.takes) {
    case Takes::kCycles:
      if (term.kind == Term::Kind::kNumber) return {.given = true, .fraction = real_literal(term)};
      [[fallthrough]];
    case Takes::kNumber:
    case Takes::kSwitch:
      return {.given = true, .value = scope.expression(term)};
    case Takes::kBuffer:
    case Takes::kTensor:
    case Takes::kPlace:
      return {.given = true, .place = checked_place(formal, term, scope)};
    default:
      return {.given = true, .value = constant(word_number(formal.takes, term), term.spot)};
  }
}

}  // namespace

DType dtype_named(const Term& name) {
  static const std::map<std::string, DType, std::less<>> kAscendNames{
      {"half", DType::kFp16},  {"float16", DType::kFp16}, {"bfloat16", DType::kBf16}, {"bfloat16_t", DType::kBf16},
      {"float", DType::kFp32}, {"float32", DType::kFp32}, {"int8_t", DType::kInt8},   {"int32_t", DType::kInt32}};
  const auto alias = kAscendNames.find(lower_case(name.text));
  if (alias != kAscendNames.end()) return alias->second;
  return static_cast<DType>(word_index(name, {kDTypeNames.begin(), kDTypeNames.end()}, "type"));
}

Call compile_call(const CallForm& form, const Term& term, const Scope& scope) {
  Names names;
  Names switches;
  for (const Formal& formal : form.parameters) {
    names.push_back(formal.name);
    if (formal.takes == Takes::kSwitch && scope.find(formal.name) == nullptr) switches.push_back(formal.name);
  }
  const std::vector<const Term*> terms = bind_arguments(term, names, form.required, switches);
  Call call{&form, term.spot, std::vector<Actual>(terms.size())};
  for (std::size_t index = 0; index < terms.size(); ++index) {
    if (terms[index] != nullptr) call.arguments[index] = compile_argument(form.parameters[index], *terms[index], scope);
  }
  return call;
}

}  // namespace cubesim::kernel
