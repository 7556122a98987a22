// Constants, tensors, buffers and the headings of programs.
#include <fmt/format.h>

#include <algorithm>

#include "models/operators/kernel/code.h"

namespace cubesim::kernel {
namespace {

constexpr std::size_t kMostArrays = 1024;

Array shaped_array(const Term& name, const Term& shape, bool may_be_bytes, const Scope& scope, const Code& code) {
  if (code.arrays.size() == kMostArrays) {
    throw TextError(name.spot, fmt::format("a kernel has at most {} tensors and buffers", kMostArrays));
  }
  Array array{.name = std::string(name.text), .spot = name.spot};
  if (!may_be_bytes || shape.text != "byte") array.dtype = dtype_named({Term::Kind::kName, shape.text, shape.spot});
  if (array.dtype && is_packed(*array.dtype))
    throw TextError(shape.spot,
                    fmt::format("{} is packed in pairs; declare it as int8 with half the columns", shape.text));
  array.size = array.element();
  for (const Term& term : shape.parts) {
    const Integer extent = evaluate(scope.expression(term));
    if (extent < 1) throw TextError(term.spot, fmt::format("a size must be at least 1, not {}", extent));
    array.shape.push_back(extent);
    array.size = {checked_product(array.size.count, extent, term.spot)};
  }
  return array;
}

Buffer buffer_named(const Term& name) {
  Names words;
  for (const Buffer buffer : kBuffers) words.push_back(name_of(buffer));
  return kBuffers.at(word_index(name, words, "memory"));
}

Bytes first_free_offset(const Code& code, Buffer buffer, Spot spot) {
  Bytes end;
  for (const Array& array : code.arrays) {
    if (array.buffer == buffer) end = std::max(end, array.offset + array.size);
  }
  const Integer alignment = kBufferAlignment[buffer].count;
  return {checked_sum(end.count, alignment - 1, spot) / alignment * alignment};
}

}  // namespace

const GivenConstant* given_for(const Term& definition, Code& code) {
  code.constant_names.push_back(definition.text);
  const auto given = std::ranges::find(code.given, definition.text, &GivenConstant::name);
  if (given == code.given.end()) return nullptr;
  if (given->is_list == (definition.parts.front().kind == Term::Kind::kList)) return &*given;
  throw InputError(
      given->where, "constants." + given->name,
      fmt::format("line {} defines it as {}", definition.spot.line, given->is_list ? "one number" : "a list"),
      given->is_list ? "Give one number" : "Give a list in square brackets");
}

void declare_constant(const Term& definition, Scope& scope, Code& code) {
  const Term& value = definition.parts.front();
  const GivenConstant* given = given_for(definition, code);
  if (value.kind != Term::Kind::kList) {
    scope.define(definition, given != nullptr ? given->values.front() : evaluate(scope.expression(value)));
    return;
  }
  std::vector<Integer>& table = code.tables.emplace_back();
  for (const Term& entry : value.parts) table.push_back(evaluate(scope.expression(entry)));
  if (given != nullptr) table = given->values;
  scope.define(definition, &table);
}

void declare_tensor(const Sentence& sentence, const Chip& chip, Scope& scope, Code& code) {
  Array array = shaped_array(sentence.terms[0], sentence.terms[1], false, scope, code);
  if (array.shape.size() > 2) {
    throw TextError(sentence.terms[1].spot, "a tensor has one or two dimensions", "Stack a batch along the rows");
  }
  Bytes total = array.size;
  for (const Tensor& other : code.tensors) total = {checked_sum(total.count, other.size().count, array.spot)};
  if (total > chip.hbm_size) {
    throw TextError(array.spot, fmt::format("the tensors need {} B, but {} has {} B of HBM", total.count, chip.name,
                                            chip.hbm_size.count));
  }
  Tensor tensor{array.name, array.shape.size() == 2 ? array.shape.front() : 1, array.shape.back(),
                array.dtype.value_or(DType::kInt8)};
  for (const Term& option : std::span(sentence.terms).subspan(2)) {
    tensor.bypasses_l2 = word_index(option, {"bypass_l2"}, "option") == 0;
  }
  array.tensor = static_cast<TensorId>(code.tensors.size());
  code.tensors.push_back(std::move(tensor));
  scope.define(sentence.terms[0], &code.arrays.emplace_back(std::move(array)));
}

void declare_buffer(const Sentence& sentence, Scope& scope, Code& code) {
  Array array = shaped_array(sentence.terms[0], sentence.terms[2], true, scope, code);
  const Buffer buffer = buffer_named(sentence.terms[1]);
  const Term& last = sentence.terms.back();
  array.buffer = buffer;
  array.offset =
      sentence.terms.size() > 3 ? Bytes{evaluate(scope.expression(last))} : first_free_offset(code, buffer, array.spot);
  if (array.offset < 0_B || array.offset.count % kBufferAlignment[buffer].count != 0) {
    throw TextError(last.spot, fmt::format("a buffer in {} starts at a multiple of {} B, not at {}", name_of(buffer),
                                           kBufferAlignment[buffer].count, array.offset.count));
  }
  checked_sum(array.offset.count, array.size.count, last.spot);
  scope.define(sentence.terms[0], &code.arrays.emplace_back(std::move(array)));
}

CoreCode& declare_program(const Term& heading, const Chip& chip, const Scope& scope, Code& code) {
  const bool is_aic = heading.text == name_of(CoreKind::kAic);
  const auto [entry, is_new] =
      code.programs.try_emplace(is_aic ? CoreKind::kAic : CoreKind::kAiv, CoreCode{heading.spot});
  CoreCode& program = entry->second;
  if (!is_new) {
    throw TextError(heading.spot,
                    fmt::format("there is already an {} program at line {}", heading.text, program.spot.line),
                    "Give its cores different work with if core == ...");
  }
  const auto count = [&](const Term& term, int most, std::string_view what) {
    const Integer value = evaluate(scope.expression(term));
    if (value >= 1 && value <= most) return static_cast<int>(value);
    throw TextError(term.spot, fmt::format("{} has from 1 to {} {}, not {}", chip.name, most, what, value));
  };
  const std::vector<const Term*> arguments =
      bind_arguments(heading, is_aic ? Names{"cores"} : Names{"cores", "per_aic"}, 1);
  program.cores = is_aic ? count(*arguments[0], chip.aics, "AICs") : count(*arguments[0], chip.aivs, "AIVs");
  if (is_aic) program.per_group = 1;
  if (!is_aic && arguments[1] != nullptr)
    program.per_group = count(*arguments[1], chip.aivs / chip.aics, "AIVs for each AIC");
  return program;
}

}  // namespace cubesim::kernel
