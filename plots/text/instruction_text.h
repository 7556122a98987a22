// The names under which timelines show instructions and pipes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "models/isa/workload.h"

namespace cubesim {

struct InstructionText {
  std::string name;    // The Ascend C call, with the tensor or buffer that it touches: "DataCopy a".
  std::string detail;  // Sizes, but no addresses, so that a loop's rounds share one text.
};

InstructionText describe_instruction(const Instruction& instruction, std::span<const Tensor> tensors);

std::string_view lane_name(Pipe pipe);  // As in the vendor's timelines: "CUBE", "FIXP".

}  // namespace cubesim
