// From the program's messages to calls. A program can write over its own memory, so nothing is taken on trust.
#pragma once

#include <stdexcept>
#include <string_view>

#include "models/operators/source/record/recording.h"

namespace cubesim::ascendc {

struct GarbledRecord : std::exception {};

inline void expect_sound(bool holds) {
  if (!holds) throw GarbledRecord();
}

template <typename Ours, typename Theirs>
Ours decoded(Theirs value, std::size_t count) {
  expect_sound(static_cast<std::size_t>(value) < count);
  return static_cast<Ours>(value);
}

inline DType dtype_of(wire::Type type) { return decoded<DType>(type, kDTypeNames.size()); }
inline Pipe pipe_of(wire::Pipe pipe) { return decoded<Pipe>(pipe, kPipes.size()); }
LocalSpan span_of(const wire::Span& span);

Instruction instruction_of(const wire::Transfer& transfer, TensorId tensor);
Instruction instruction_of(const wire::Move& move);
Instruction instruction_of(const wire::Mmad& mmad);
Instruction instruction_of(const wire::Vector& vector, std::string_view function);
Instruction instruction_of(const wire::Flag& flag);
Instruction instruction_of(const wire::Barrier& barrier);
Instruction instruction_of(const wire::CrossCoreFlag& flag);

}  // namespace cubesim::ascendc
