#include "models/transformer/layer.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "models/input/field.h"
#include "models/input/limits.h"
#include "models/input/text.h"
#include "models/scenario/plan.h"

namespace cubesim {
namespace {

Weights weights_named(const std::string& word) {
  static constexpr std::array<Synonym, 5> kSynonyms{
      {{"w8a8", "int8"}, {"w4a16", "int4"}, {"bfloat16", "bf16"}, {"float16", "fp16"}, {"half", "fp16"}}};
  Field::Places places;
  const Node node{.kind = Node::Kind::kScalar, .text = word, .where = {"--weights"}};
  return Field(node, "", places).choice<Weights>(kWeightNames, kSynonyms);
}

LayerOptions layer_options(const Arguments& arguments) {
  constexpr std::int64_t kUsualContext = 4096;
  const auto count = [&](std::string_view option) {
    return arguments.integer(option, 1, limit_value(Limit::kDimension));
  };
  LayerOptions options{.batch = count("batch").value_or(1),
                       .tokens = count("tokens").value_or(1),
                       .chips = count("tp").value_or(1),
                       .splits_experts = arguments.has("expert-parallel"),
                       .layers = count("layers")};
  options.context = count("context").value_or(options.tokens > 1 ? options.tokens : kUsualContext);
  if (options.context < options.tokens)
    refuse_option("context", "it counts the new tokens too", fmt::format("Give at least {}", options.tokens));
  if (options.batch * options.tokens > limit_value(Limit::kDimension))
    refuse_over_limit(Limit::kDimension, {"--batch"}, "", "the batch has too many tokens");
  if (const auto word = arguments.value("weights")) options.weights = weights_named(*word);
  if (const auto time = arguments.number("collective-us", 0, 1e9)) options.collective = Microseconds{*time};
  return options;
}

void write_layer(const Arguments& arguments) {
  const std::string& path = arguments.operands().front();
  const Platform chip = named_chip(arguments);
  const LayerOptions options = layer_options(arguments);
  Outputs outputs({path, arguments.value("chip").value_or("")});
  std::ostream& out = outputs.open(arguments.value("out").value_or("-"), "out");
  const ModelConfig model = parse_model_config(read_file(path), display_name(path));
  if (options.splits_experts && !model.experts)
    refuse_option("expert-parallel", "the model has no experts", "Leave the flag out");
  const std::string text = layer_scenario(model, options, chip);
  try {
    plan(parse_scenario(text));
  } catch (const InputError& error) {
    throw InputError(
        {display_name(path)}, "",
        fmt::format("this layer cannot run on {}: {}", chip.name, error.reason().substr(0, error.reason().size() - 1)),
        "");
  }
  for (const std::string& note : model.notes) print_note(note);
  if (options.chips > 1 && !options.collective)
    print_note("The all-reduces are not simulated, and their fixed_us is a guess. --collective-us gives your own.");
  out << text;
  outputs.commit();
}

}  // namespace

Command layer_command() {
  return {
      .name = "layer",
      .summary = "Write a transformer's layer as a scenario of steps, from its Hugging Face config.json",
      .operands = "CONFIG.json",
      .options = {{"chip", "NAME", "The chip, or a chip file", false, true},
                  {"batch", "N", "Sequences; 1 by default"},
                  {"tokens", "N", "New tokens in each sequence; 1 by default, which is decoding"},
                  {"context", "N", "Tokens that each attends to, with the new ones; those alone, or 4096 in decoding"},
                  {"tp", "N", "Tensor parallelism: the chips that share the layer; 1 by default"},
                  {"expert-parallel", "", "Give each of those chips whole experts, instead of a slice of each"},
                  {"weights", "TYPE", "bf16, fp16, int8 or fp8; or w8a16 or int4 for the weights alone"},
                  {"layers", "N", "Repeat it this many times; as the model does by default"},
                  {"collective-us", "TIME", "What one all-reduce takes; it is not simulated"},
                  {"out", "PATH", "Write the scenario there instead of to standard output"}},
      .examples = {"cubesim layer scenarios/models/dense.json --chip Ascend910B2 --batch 16 --out decode.yaml",
                   "cubesim layer scenarios/models/moe.json --chip Ascend910B2 --tokens 2048 --tp 4 --weights int8"},
      .run = write_layer};
}

}  // namespace cubesim
