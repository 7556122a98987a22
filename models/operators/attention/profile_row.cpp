// From the shapes of a profile's row to an attention. Its attributes are not recorded, so some rows say too little.
#include <fmt/format.h>

#include "models/input/text.h"
#include "models/operators/attention/operator.h"

namespace cubesim::attention {
namespace {

constexpr std::string_view kTrainingType = "flashattentionscore";

struct Reading {
  std::int64_t batch = 0, tokens = 0, heads = 0, width = 0;
};

bool names_attention(std::string_view type) {
  const std::string name = lower_case(type);
  return name == kTrainingType || name == "fusedinferattentionscore" || name == "promptflashattention" ||
         name == "increflashattention";
}

Reading read_four_axes(const StoredTensor& tensor, AttentionLayout layout) {
  const std::vector<std::int64_t>& shape = tensor.shape;
  const bool heads_first = layout == AttentionLayout::kBnsd;
  return {shape[0], shape[heads_first ? 2 : 1], shape[heads_first ? 1 : 2], shape[3]};
}

// Of the layouts in which K's heads divide Q's, the one with the stated heads, or else with the fewer.
AttentionLayout layout_of(const StoredTensor& q, const StoredTensor& k, std::int64_t stated_heads) {
  const bool heads_first = q.shape[1] % k.shape[1] == 0, tokens_first = q.shape[2] % k.shape[2] == 0;
  const bool prefers_heads_first = stated_heads > 0 ? q.shape[1] == stated_heads : q.shape[1] <= q.shape[2];
  return heads_first && (prefers_heads_first || !tokens_first) ? AttentionLayout::kBnsd : AttentionLayout::kBsnd;
}

RecognisedLaunch recognise(const ProfiledLaunch& launch, const Chip& chip) {
  const bool is_training = launch.type == kTrainingType;
  const StoredTensor q = launch.inputs.at(0), k = launch.inputs.at(1), v = launch.inputs.at(2);
  const std::size_t axes = q.shape.size();
  // Training also writes the softmax's maxima, as batch, heads, tokens and 8.
  const std::vector<std::int64_t> maxima = is_training ? launch.outputs.at(0).shape : std::vector<std::int64_t>{};
  if (k.shape.size() != axes || v.shape.size() != axes || (axes != 4 && (axes != 3 || maxima.size() != 4)))
    throw UnusableRow("its heads, or the lengths of its sequences, are not in the profile");

  AttentionSpec spec{.layout = AttentionLayout::kBsnd};
  std::vector<std::string> assumptions;
  Reading queries, keys;
  std::int64_t v_dim = v.shape.back();
  if (axes == 4) {
    spec.layout = layout_of(q, k, maxima.size() == 4 ? maxima[1] : 0);
    queries = read_four_axes(q, spec.layout);
    keys = read_four_axes(k, spec.layout);
  } else {
    const std::size_t batch_axis = q.shape[0] == maxima[0] && q.shape[1] == maxima[2] ? 0 : 1;
    queries = {q.shape[batch_axis], q.shape[1 - batch_axis], maxima[1], q.shape[2] / maxima[1]};
    if (q.shape[2] % maxima[1] != 0 || k.shape[2] % queries.width != 0)
      throw UnusableRow("its heads do not divide its shapes");
    keys = {k.shape[batch_axis], k.shape[1 - batch_axis], k.shape[2] / queries.width, queries.width};
    v_dim /= keys.heads;
    if (batch_axis == 1 && queries.batch > 1)
      assumptions.emplace_back("Its tokens come before its sequences, and are simulated after them.");
  }
  if (keys.batch != queries.batch) throw UnusableRow("its cache is paged, and the lengths are not in the profile");
  if (keys.width != queries.width || v_dim < 1) throw UnusableRow("the heads of Q, K and V do not fit together");

  spec.batch = queries.batch;
  spec.q_len = {queries.tokens};
  spec.kv_len = AttentionSpec::Lengths{keys.tokens};
  spec.q_heads = queries.heads;
  spec.kv_heads = keys.heads;
  spec.head_dim = queries.width;
  if (v_dim != spec.head_dim) spec.v_dim = v_dim;
  spec.dtype = q.dtype();
  if (k.dtype() != spec.dtype) spec.kv_dtype = k.dtype();
  spec.causal =
      !launch.inputs.at(is_training ? 6 : 4).shape.empty() && queries.tokens > 1 && queries.tokens <= keys.tokens;
  if (spec.causal) assumptions.emplace_back("Its mask is assumed causal.");
  if (!is_training) assumptions.emplace_back("Its sequences are assumed to fill their tensors.");
  if (launch.blocks > 0 && launch.blocks < chip.aics) spec.cores = launch.blocks;
  return {std::make_shared<const AttentionOperator>(spec),
          fmt::format("{}x{}x{}-{}x{}-{}", queries.batch, queries.tokens, keys.tokens, queries.heads, queries.width,
                      name_of(spec.dtype)),
          assumptions};
}

}  // namespace
}  // namespace cubesim::attention

namespace cubesim {

Importer AttentionOperator::importer() { return {"attention", attention::names_attention, attention::recognise}; }

}  // namespace cubesim
