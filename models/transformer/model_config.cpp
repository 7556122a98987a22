#include "models/transformer/model_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/field.h"
#include "models/input/yaml_parser.h"

namespace cubesim {
namespace {

// Model families have their own names for one thing. The first is the usual one.
Field first_given(const Field& config, const Names& keys) {
  const auto key = std::ranges::find_if(keys, [&](std::string_view name) { return static_cast<bool>(config[name]); });
  return config[key == keys.end() ? keys.front() : *key];
}

std::int64_t needed_size(const Field& config, const Names& keys) {
  const Field field = first_given(config, keys);
  if (!field) field.refuse("the file does not give this", "Give the config.json of a transformer, or add the key");
  return field.size();
}

// Zero stands for none in these files.
std::int64_t size_or(const Field& config, const Names& keys, std::int64_t otherwise) {
  const Field field = first_given(config, keys);
  return !field || (field.is_scalar() && field.text() == "0") ? otherwise : field.size();
}

bool is_set(const Field& config, std::string_view key) { return config[key].as_boolean().value_or(false); }

void read_attention(const Field& config, ModelConfig& model) {
  model.heads = needed_size(config, {"num_attention_heads", "n_head", "n_heads", "num_heads"});
  const bool has_one_kv_head = is_set(config, "multi_query") && !is_set(config, "new_decoder_architecture");
  const Names kv_keys{"num_key_value_heads", "num_kv_heads", "multi_query_group_num", "n_head_kv"};
  model.kv_heads = has_one_kv_head ? 1 : size_or(config, kv_keys, model.heads);
  if (model.heads % model.kv_heads != 0) {
    first_given(config, kv_keys)
        .refuse(fmt::format("{} does not divide the {} heads", model.kv_heads, model.heads), "Correct one of them");
  }
  if (config["kv_lora_rank"]) {
    model.latent = {size_or(config, {"q_lora_rank"}, 0), needed_size(config, {"kv_lora_rank"}),
                    needed_size(config, {"qk_nope_head_dim"}), needed_size(config, {"qk_rope_head_dim"}),
                    needed_size(config, {"v_head_dim"})};
    if (config["index_topk"]) model.notes.emplace_back("The model's sparse attention is written as full attention.");
    return;
  }
  model.head_dim = size_or(config, {"head_dim", "kv_channels"}, 0);
  if (model.head_dim == 0 && model.hidden % model.heads != 0)
    config["head_dim"].refuse("the heads do not divide the hidden size", "Add this key");
  if (model.head_dim == 0) model.head_dim = model.hidden / model.heads;

  const Field kinds = config["layer_types"];
  const bool kinds_differ = kinds.is_list() && std::ranges::any_of(kinds.node().children, [&](const Node& kind) {
                              return kind.text != kinds.node().children.front().text;
                            });
  if (kinds_differ || config["sliding_window_pattern"] || config["full_attention_interval"]) {
    model.notes.emplace_back("The model's layers have several kinds of attention. All are written as full attention.");
  } else if (config["use_sliding_window"].as_boolean().value_or(true) && size_or(config, {"sliding_window"}, 0) > 0) {
    model.window = config["sliding_window"].size();
  }
}

void read_experts(const Field& config, ModelConfig& model) {
  const std::int64_t count =
      size_or(config, {"num_local_experts", "num_experts", "n_routed_experts", "moe_num_experts"}, 1);
  if (count == 1) return;
  const Names chosen{"num_experts_per_tok", "experts_per_token", "moe_k", "moe_topk", "moe_top_k"};
  Experts experts{count, needed_size(config, chosen), size_or(config, {"moe_intermediate_size"}, model.width)};
  if (experts.per_token > count)
    first_given(config, chosen).refuse(fmt::format("there are only {} experts", count), "Correct one of them");
  experts.shared_width =
      size_or(config, {"shared_expert_intermediate_size"},
              experts.width * size_or(config, {"n_shared_experts", "num_shared_experts", "moe_num_shared_experts"}, 0));
  model.experts = experts;

  const Field listed_dense = config["mlp_only_layers"];
  const std::int64_t later = model.layers - size_or(config, {"first_k_dense_replace"}, 0) -
                             (listed_dense.is_list() ? std::ssize(listed_dense.node().children) : 0);
  const std::int64_t sparse = later / size_or(config, {"decoder_sparse_step", "interleave_moe_layer_step"}, 1);
  if (sparse < 1) model.experts.reset();
  if (sparse < 1 || sparse == model.layers) return;
  model.notes.push_back(
      fmt::format("Of the model's {} layers, the {} dense ones are left out.", model.layers, model.layers - sparse));
  model.layers = sparse;
}

void read_kinds(const Field& config, const std::string& type, ModelConfig& model) {
  const auto is_one_of = [&](const Names& types) { return std::ranges::count(types, type) > 0; };
  const Field activation = first_given(config, {"hidden_act", "hidden_activation", "activation_function"});
  model.has_layer_norm =
      !config["rms_norm_eps"] && !is_set(config, "rmsnorm") &&
      (first_given(config, {"layer_norm_eps", "layer_norm_epsilon", "norm_epsilon"}) || type == "opt");
  const bool is_swish = activation && (activation.text() == "silu" || activation.text() == "swiglu");
  model.is_gated = is_swish || (!model.has_layer_norm && !is_one_of({"nemotron", "mpt"}));
  model.has_rope = !is_one_of({"gpt2", "gpt_bigcode", "opt", "bloom", "mpt", "bert"});
  model.norms_heads = type.starts_with("qwen3") || type.starts_with("gemma3") || is_set(config, "use_qk_norm");
  if (model.is_gated && activation && !is_swish) model.notes.emplace_back("Its gated activation is written as swiglu.");
  const Field dtype = first_given(config, {"torch_dtype", "dtype"});
  if (dtype && dtype.text() == "float16") model.dtype = DType::kFp16;
}

}  // namespace

ModelConfig parse_model_config(std::string_view text, const std::string& file_name) {
  const std::vector<Node> documents = parse_yaml(text, file_name);
  if (documents.size() != 1 || documents.front().kind != Node::Kind::kMap)
    throw InputError({file_name}, "", "this is not a model's configuration", "Give a Hugging Face config.json");
  Field::Places places;
  const Field root(documents.front(), "", places);
  const Field nested = first_given(root, {"text_config", "llm_config", "language_config"});
  const Field& config = nested.is_map() ? nested : root;

  ModelConfig model{.name = config["model_type"] ? config["model_type"].text() : "model"};
  model.hidden = needed_size(config, {"hidden_size", "n_embd", "n_embed", "d_model"});
  model.layers = size_or(config, {"num_hidden_layers", "n_layer", "n_layers", "num_layers"}, 1);
  read_kinds(config, model.name, model);
  const Names widths{"intermediate_size", "n_inner", "ffn_hidden_size", "ffn_dim", "moe_intermediate_size"};
  model.width = model.is_gated ? needed_size(config, widths) : size_or(config, widths, 4 * model.hidden);
  read_attention(config, model);
  read_experts(config, model);
  if (root["quantization_config"])
    model.notes.emplace_back("Its quantization_config is not read: --weights sets the types.");
  return model;
}

}  // namespace cubesim
