// The vector instructions that quantised products use.
#pragma once

#include "models/chip/instruction_table.h"

namespace cubesim::staged {

inline constexpr VectorFunction kAbs = vector_function("abs");
inline constexpr VectorFunction kAdd = vector_function("add");
inline constexpr VectorFunction kAdds = vector_function("adds");
inline constexpr VectorFunction kAxpy = vector_function("axpy");
inline constexpr VectorFunction kCast = vector_function("cast");
inline constexpr VectorFunction kCopy = vector_function("copy");
inline constexpr VectorFunction kMax = vector_function("max");
inline constexpr VectorFunction kMul = vector_function("mul");
inline constexpr VectorFunction kMulAddDst = vector_function("mul_add_dst");
inline constexpr VectorFunction kMuls = vector_function("muls");
inline constexpr VectorFunction kSub = vector_function("sub");

}  // namespace cubesim::staged
