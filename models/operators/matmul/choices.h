// The values that `tune` tries for what a Matmul leaves open.
#pragma once

#include <functional>
#include <vector>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

using Choice = std::function<void(MatmulSpec&)>;
using Choices = std::vector<Choice>;

// The base tile and the layout of blocks decide the split. Steps, order, stagger, overlap and preload follow.
inline constexpr std::size_t kSplitDimensions = 2;

// For each dimension, the usually best first. Throws InputError if the Matmul does not run.
std::vector<Choices> open_choices(const MatmulSpec& given, const Platform& chip, const SourceMap& source);

}  // namespace cubesim
