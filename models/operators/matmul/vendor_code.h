// A Matmul in the vendor's names, ready to paste.
#pragma once

#include <string>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

// CATLASS's types, from the dispatch policy to the kernel.
std::string catlass_code(const MatmulJob& job, const CubeTiling& written);

// The element type in Ascend C. HF32 is a mode of the cube, and its data is float.
const char* vendor_type(DType dtype);
// The calls that make tensors named a, b and c bypass L2, where they do.
std::string l2_hint_code(const TilingProblem& problem);
// Comments on what the kernel's own code must do: the order of blocks under L2 tiling, and the epilogue.
std::string own_code_notes(const MatmulJob& job);

}  // namespace cubesim
