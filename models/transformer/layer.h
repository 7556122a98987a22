// One chip's share of a transformer layer at inference, as a scenario that a user can edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "models/input/spelling.h"
#include "models/operators/platform.h"
#include "models/transformer/model_config.h"

namespace cubesim {

// int8 and fp8 quantise the activations too. The last two are weight-only.
enum class Weights : std::uint8_t { kBf16, kFp16, kInt8, kFp8, kInt8Only, kInt4Only };
inline const Names kWeightNames{"bf16", "fp16", "int8", "fp8", "w8a16", "int4"};

struct LayerOptions {
  std::int64_t batch = 1;
  std::int64_t tokens = 1;   // New ones in each sequence.
  std::int64_t context = 1;  // With the new ones.
  std::int64_t chips = 1;    // Tensor parallelism.
  bool splits_experts = false;
  std::optional<Weights> weights;
  std::optional<std::int64_t> layers;
  std::optional<Microseconds> collective;
};

// YAML, with comments. Throws InputError, naming a flag, for a split that does not divide the model.
std::string layer_scenario(const ModelConfig& model, const LayerOptions& options, const Platform& chip);

}  // namespace cubesim
