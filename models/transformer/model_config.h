// The shape of a transformer's layer, from a Hugging Face config.json.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/dtype.h"

namespace cubesim {

struct LatentAttention {
  std::int64_t q_rank = 0;  // 0 if Q is not compressed.
  std::int64_t kv_rank = 0;
  std::int64_t plain_dim = 0;  // Of a head of Q and K, without the rotated columns.
  std::int64_t rope_dim = 0;
  std::int64_t v_dim = 0;
};

struct Experts {
  std::int64_t count = 0;
  std::int64_t per_token = 0;
  std::int64_t width = 0;
  std::int64_t shared_width = 0;  // Of those that every token passes, together.
};

struct ModelConfig {
  std::string name;
  std::int64_t layers = 0;  // Of this kind.
  std::int64_t hidden = 0;
  std::int64_t heads = 0;
  std::int64_t kv_heads = 0;
  std::int64_t head_dim = 0;
  std::int64_t width = 0;  // Of a dense feed-forward block.
  DType dtype = DType::kBf16;
  bool is_gated = true;
  bool has_layer_norm = false;  // Otherwise it is an RMS norm.
  bool has_rope = true;
  bool norms_heads = false;
  std::optional<std::int64_t> window;
  std::optional<LatentAttention> latent;
  std::optional<Experts> experts;
  std::vector<std::string> notes;  // What the layer does not show of this model. They hold none of the file's text.
};

// Throws InputError.
ModelConfig parse_model_config(std::string_view text, const std::string& file_name);

}  // namespace cubesim
