// The instructions that a kernel can call, and their parameters.
#pragma once

#include <span>

#include "models/isa/sink.h"
#include "models/operators/kernel/scope.h"

namespace cubesim::kernel {

enum class Takes : std::uint8_t {
  kNumber,
  kSwitch,  // A number, or its bare name for true.
  kCycles,  // A number, which may have a fraction.
  kBuffer,
  kTensor,
  kPlace,  // A buffer or a tensor.
  kEvent,  // Such as MTE2_MTE1.
  kPipe,
  kPipeOrAll,
  kDType,
  kPurpose,
  kScope,
};

struct Formal {
  std::string_view name;
  Takes takes = Takes::kNumber;
};

struct Actual {
  bool given = false;
  Expression value;  // A word is its position in its list.
  double fraction = 0;
  Place place;
};

class RunningCall;

struct CallForm {
  std::string_view name;
  std::size_t required = 0;
  std::vector<Formal> parameters;
  Instruction (*build)(const RunningCall&) = nullptr;
};

std::span<const CallForm> call_forms();

struct Call {
  const CallForm* form = nullptr;
  Spot spot;
  std::vector<Actual> arguments;  // One for each parameter.
};

// Both throw TextError.
Call compile_call(const CallForm& form, const Term& term, const Scope& scope);
Instruction build_instruction(const Call& call, Variables variables);

DType dtype_named(const Term& name);

}  // namespace cubesim::kernel
