// The vector instructions and the moves between buffers, each with the key of its price in a chip file.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/base/core.h"

namespace cubesim {

struct VectorInstruction {
  std::string_view call;  // In the kernel language.
  std::string_view name;  // In Ascend C, and in traces.
  std::size_t sources = 1;
  std::string_view price_key;      // Cycles for one repeat of 256 B. Instructions may share a key.
  bool priced_by_element = false;  // An element of a narrower type then takes as long as one of fp32.
};

// New rows go at the end: the released headers number the first nine.
inline constexpr auto kVectorInstructions = std::to_array<VectorInstruction>({
    {"adds", "Adds", 1, "vector_scalar_cycles"},
    {"muls", "Muls", 1, "vector_scalar_cycles"},
    {"leaky_relu", "LeakyRelu", 1, "vector_scalar_cycles"},
    {"add", "Add", 2, "vector_binary_cycles"},
    {"mul", "Mul", 2, "vector_binary_cycles"},
    {"exp", "Exp", 1, "vector_exp_cycles", true},
    {"div", "Div", 2, "vector_div_cycles", true},
    {"cast", "Cast", 1, "vector_scalar_cycles"},
    {"duplicate", "Duplicate", 0, "vector_scalar_cycles"},
});

enum class VectorFunction : std::uint8_t {};  // A row of the table.

constexpr const VectorInstruction& row_of(VectorFunction function) {
  return kVectorInstructions.at(static_cast<std::size_t>(function));
}

// In a constant expression, a call that is not in the table does not compile.
constexpr VectorFunction vector_function(std::string_view call) {
  std::size_t row = 0;
  while (kVectorInstructions.at(row).call != call) ++row;
  return static_cast<VectorFunction>(row);
}

struct OnChipMove {
  Buffer from;
  Buffer to;
  std::string_view rate_key;
  std::string_view meaning;
  bool on_every_chip = true;
};

inline constexpr auto kOnChipMoves = std::to_array<OnChipMove>({
    {Buffer::kL1, Buffer::kL0A, "l1_to_l0a_bytes_per_cycle", "MTE1 into L0A"},
    {Buffer::kL1, Buffer::kL0B, "l1_to_l0b_bytes_per_cycle", "MTE1 into L0B"},
    {Buffer::kL1, Buffer::kBiasTable, "l1_to_bias_table_bytes_per_cycle", "MTE1 into the bias table"},
    {Buffer::kL0C, Buffer::kUb, "l0c_to_ub_bytes_per_cycle", "Fixpipe into each UB; 0 if there is no such path", false},
});

}  // namespace cubesim
