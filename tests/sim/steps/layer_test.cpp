#include "models/transformer/layer.h"

#include <gmock/gmock.h>

#include "models/input/text.h"
#include "models/scenario/document.h"
#include "models/scenario/plan.h"
#include "models/scenario/steps/sequence.h"
#include "tests/support/operators.h"
#include "tests/support/paths.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

using testing::HasSubstr;

const std::string kLatentConfig = R"({"hidden_size": 1024, "num_hidden_layers": 9, "num_attention_heads": 16,
  "q_lora_rank": 384, "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128,
  "intermediate_size": 4096, "n_routed_experts": 16, "n_shared_experts": 1, "num_experts_per_tok": 2,
  "moe_intermediate_size": 512, "first_k_dense_replace": 2, "hidden_act": "silu", "rms_norm_eps": 1e-06})";
const std::string kPlainConfig =
    R"({"model_type": "gpt2", "n_embd": 768, "n_head": 12, "n_layer": 12, "n_inner": null, "layer_norm_epsilon": 1e-05})";

std::string example_config(const std::string& name) {
  return read_file(source_path("scenarios/models/" + name + ".json"));
}

std::string layer_text(const std::string& config, const LayerOptions& options, const std::string& chip = "910B2") {
  return layer_scenario(parse_model_config(config, "config.json"), options, builtin_platform(chip));
}

// Of the tensors of this name, in all steps.
Bytes bytes_named(const Plan& planned, const std::string& name) {
  Bytes bytes;
  for (std::size_t step = 0; step < planned.sequence->launches.size(); ++step) {
    for (const Tensor& tensor : planned.sequence->kernel_of(step).workload.tensors)
      bytes += tensor.name == name ? tensor.payload() : 0_B;
  }
  return bytes;
}

TEST(Layer, ADenseLayerHasTheModelsWeightsAndCache) {
  constexpr std::int64_t kWeights = 4096LL * (4096 + 1024 + 1024 + 4096 + 3 * 12288);
  const Plan whole = plan(parse_scenario(layer_text(example_config("dense"), {.batch = 4, .context = 1024})));
  EXPECT_EQ(bytes_named(whole, "b"), Bytes{2 * kWeights});
  EXPECT_EQ(bytes_named(whole, "k"), Bytes{2LL * 4 * 1024 * 8 * 128});
  EXPECT_EQ(whole.sequence->list().repeat, 32);

  const std::string shared =
      layer_text(example_config("dense"), {.chips = 4, .weights = Weights::kInt8, .collective = Microseconds{30}});
  EXPECT_EQ(bytes_named(plan(parse_scenario(shared)), "b"), Bytes{kWeights / 4});
  EXPECT_THAT(shared,
              testing::ContainsRegex("NOT SIMULATED.*attn_all_reduce.*fixed_us: 30,.*NOT SIMULATED.*mlp_all_reduce"));
}

TEST(Layer, TokensReachTheExpertsThatRandomRoutingWould) {
  const std::string config = example_config("moe");
  EXPECT_THAT(layer_text(config, {}), HasSubstr("rows: {groups: 4, total: 4}, n: 2048, k: 2048"));
  // 64 (1 - (15/16)^16) is 41.2.
  EXPECT_THAT(layer_text(config, {.batch = 16, .chips = 2}),
              HasSubstr("rows: {groups: 41, total: 64}, n: 1024, k: 2048"));
  EXPECT_THAT(layer_text(config, {.batch = 512, .chips = 4, .splits_experts = true}),
              HasSubstr("rows: {groups: 16, total: 512}, n: 2048, k: 2048"));
}

TEST(Layer, OtherFamiliesOfModelsAreRead) {
  EXPECT_THAT(layer_text(kLatentConfig, {.context = 256}),
              testing::AllOf(HasSubstr("head_dim: 512, rope_dim: 64, shared_kv: true"), HasSubstr("repeat: 7")));
  EXPECT_THAT(layer_text(kLatentConfig, {.tokens = 64, .context = 64}), HasSubstr("head_dim: 192, v_dim: 128"));
  EXPECT_THAT(layer_text(kPlainConfig, {}), testing::ContainsRegex("layer_norm.*n: 3072, k: 768.*gelu"));
  EXPECT_THAT(layer_text(R"({"text_config": {"hidden_size": 256, "num_attention_heads": 2, "intermediate_size": 512,
    "sliding_window": 128}})",
                         {.context = 999}),
              HasSubstr("kv_len: 128"));
}

TEST(Layer, EveryKindOfLayerPlans) {
  const std::vector<LayerOptions> shapes{{.batch = 3, .context = 300},
                                         {.tokens = 40, .context = 40, .chips = 2},
                                         {.tokens = 24, .context = 200, .chips = 4, .splits_experts = true},
                                         {.context = 9, .chips = 4, .splits_experts = true}};
  for (const std::string& config : {example_config("dense"), example_config("moe"), kLatentConfig, kPlainConfig}) {
    for (std::size_t type = 0; type < kWeightNames.size(); ++type) {
      LayerOptions options = shapes[(type + config.size()) % shapes.size()];
      options.weights = static_cast<Weights>(type);
      const std::string text = layer_text(config, options, options.weights == Weights::kFp8 ? "950PR" : "910B2");
      EXPECT_EQ(input_error_of([&] { plan(parse_scenario(text)); }), "(it was accepted)") << text;
    }
  }
}

TEST(Layer, BadConfigurationsAreRefusedWithTheirCause) {
  const auto refusal = [](const std::string& config, const LayerOptions& options = {}) {
    return input_error_of([&] { layer_text(config, options); });
  };
  EXPECT_THAT(refusal("[1]"), HasSubstr("not a model's configuration"));
  EXPECT_THAT(refusal(R"({"n_head": 2})"), HasSubstr("hidden_size: the file does not give this"));
  EXPECT_THAT(refusal("{\"n_embd\": 64, \"n_inner\": 64, \"n_head\": 4,\n\"num_key_value_heads\": 3}"),
              HasSubstr("config.json:2: num_key_value_heads: 3 does not divide the 4 heads"));
  EXPECT_THAT(refusal(example_config("dense"), {.chips = 3}), HasSubstr("--tp: 3 chips cannot share 32 heads evenly"));
}

}  // namespace
}  // namespace cubesim
