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
  std::string_view price_key;           // Cycles for one repeat of 256 B. Instructions may share a key.
  bool priced_by_element = false;       // An element of a narrower type then takes as long as one of fp32.
  std::string_view narrow_price_key{};  // For types of under 32 bits, if they have another.
  bool needs_registers = false;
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
    {"maxs", "Maxs", 1, "vector_scalar_cycles"},
    {"mins", "Mins", 1, "vector_scalar_cycles"},
    {"abs", "Abs", 1, "vector_scalar_cycles"},
    {"relu", "Relu", 1, "vector_scalar_cycles"},
    {"reciprocal", "Reciprocal", 1, "vector_scalar_cycles"},
    {"rsqrt", "Rsqrt", 1, "vector_scalar_cycles"},
    {"not", "Not", 1, "vector_scalar_cycles"},
    {"shift_left", "ShiftLeft", 1, "vector_scalar_cycles"},
    {"shift_right", "ShiftRight", 1, "vector_scalar_cycles"},
    {"copy", "Copy", 1, "vector_scalar_cycles"},
    {"brcb", "Brcb", 1, "vector_scalar_cycles"},
    {"compare_scalar", "CompareScalar", 1, "vector_scalar_cycles"},
    {"sub", "Sub", 2, "vector_binary_cycles"},
    {"max", "Max", 2, "vector_binary_cycles"},
    {"min", "Min", 2, "vector_binary_cycles"},
    {"and", "And", 2, "vector_binary_cycles"},
    {"or", "Or", 2, "vector_binary_cycles"},
    {"axpy", "Axpy", 1, "vector_binary_cycles"},
    {"compare", "Compare", 2, "vector_binary_cycles"},
    {"select", "Select", 2, "vector_binary_cycles"},
    {"ln", "Ln", 1, "vector_exp_cycles", true},
    {"sqrt", "Sqrt", 1, "vector_exp_cycles", true},
    {"exp_sub", "ExpSub", 2, "vector_exp_cycles", true, {}, true},
    {"mul_add_dst", "MulAddDst", 2, "vector_multiply_add_cycles"},
    {"whole_reduce_sum", "WholeReduceSum", 1, "vector_whole_reduce_cycles"},
    {"whole_reduce_max", "WholeReduceMax", 1, "vector_whole_reduce_cycles"},
    {"whole_reduce_min", "WholeReduceMin", 1, "vector_whole_reduce_cycles"},
    {"block_reduce_sum", "BlockReduceSum", 1, "vector_block_reduce_cycles", false, "vector_whole_reduce_cycles"},
    {"block_reduce_max", "BlockReduceMax", 1, "vector_block_reduce_cycles", false, "vector_whole_reduce_cycles"},
    {"block_reduce_min", "BlockReduceMin", 1, "vector_block_reduce_cycles", false, "vector_whole_reduce_cycles"},
    {"pair_reduce_sum", "PairReduceSum", 1, "vector_block_reduce_cycles"},
    {"transpose", "Transpose", 1, "vector_transpose_cycles", true},
    {"gather", "Gather", 2, "vector_gather_cycles", true},
    {"gather_mask", "GatherMask", 1, "vector_gather_mask_cycles"},
    {"sort", "Sort", 2, "vector_sort_cycles"},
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
    {Buffer::kL1, Buffer::kBiasTable, "l1_to_bias_table_bytes_per_cycle",
     "MTE1 into the bias table, and Fixpipe's factors"},
    {Buffer::kL0C, Buffer::kL1, "l0c_to_l1_bytes_per_cycle", "Fixpipe into L1"},
    {Buffer::kUb, Buffer::kL1, "ub_to_l1_bytes_per_cycle", "An AIV's MTE3 into L1; 0 if there is no such path", false},
    {Buffer::kL0C, Buffer::kUb, "l0c_to_ub_bytes_per_cycle", "Fixpipe into each UB; 0 if there is no such path", false},
});

}  // namespace cubesim
