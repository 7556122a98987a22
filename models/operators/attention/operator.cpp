#include "models/operators/attention/operator.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/operators/attention/job.h"
#include "models/operators/key_grid.h"

namespace cubesim {
namespace {

const Names kAttentionLayoutNames{"bnsd", "bsnd"};
const Names kDealingNames{"round_robin", "runs", "split_runs"};

template <typename Value>
Binding lengths_value(Value& value) {
  const auto read = [](const Field& field) {
    if (!field.is_list()) return AttentionSpec::Lengths{field.size()};
    if (field.items().empty()) field.refuse("the list is empty", "Give one length for each sequence");
    AttentionSpec::Lengths lengths;
    for (const Field& item : field.items()) lengths.push_back(item.size());
    return lengths;
  };
  return bound(value, {.type = "integer", .may_be_list = true}, read, [](const AttentionSpec::Lengths& lengths) {
    Node list = list_node({});
    for (const std::int64_t length : lengths) list.children.push_back(integer_node(length));
    return lengths.size() == 1 ? list.children.front() : list;
  });
}

std::string lengths_text(const AttentionSpec::Lengths& lengths) {
  const auto [shortest, longest] = std::ranges::minmax(lengths);
  return shortest == longest ? std::to_string(longest) : fmt::format("{}..{}", shortest, longest);
}

}  // namespace

// clang-format off
Keys AttentionOperator::keys(AttentionSpec& spec) {
  const std::vector<Synonym> layouts{{"bsh", "bsnd"}, {"tnd", "bsnd"}};
  return {
      {"attention", section_value(), "", "[Fused attention](operators.md#attention), forward."},
      {"attention.batch", size_value(spec.batch), "1, or as many as a list has", "Sequences."},
      {"attention.q_len", lengths_value(spec.q_len), "required: 4096", "Query tokens in a sequence, or a list with one entry for each."},
      {"attention.kv_len", lengths_value(spec.kv_len), "`q_len`", "The same for keys and values."},
      {"attention.q_heads", size_value(spec.q_heads), "required: 32", "Heads of Q."},
      {"attention.kv_heads", size_value(spec.kv_heads), "`q_heads`", "Heads of K and V. It divides `q_heads`."},
      {"attention.head_dim", size_value(spec.head_dim), "required: 128", "Of Q and K."},
      {"attention.v_dim", size_value(spec.v_dim), "`head_dim`", "Of V and the output."},
      {"attention.rope_dim", bounded_value(spec.rope_dim, 0, 4096), "0", "Latent attention: further columns of Q and K, stored apart."},
      {"attention.shared_kv", switch_value(spec.shared_kv), "`false`", "Latent attention: K and V are the same tensor."},
      {"attention.dtype", dtype_value(spec.dtype), "`fp16`", "Of Q and the output."},
      {"attention.kv_dtype", dtype_value(spec.kv_dtype), "`dtype`", "Of K and V: `dtype`, or 8 bits beside 16."},
      {"attention.causal", switch_value(spec.causal), "`false`", "The mask is aligned to the last token."},
      {"attention.page_size", size_value(spec.page_size), "none", "Tokens in one page of a paged KV cache."},
      {"attention.layout", choice_value<AttentionLayout>(spec.layout, kAttentionLayoutNames, layouts), "`bnsd`",
       "Heads before tokens, or tokens before heads (also BSH and TND)."},
      {"attention.cores", size_value(spec.cores), "all", "The most AICs to use, each with its AIVs.", 1},
      {"attention.block_rows", bounded_value(spec.block_rows, 1, attention::kMostRows), "as the library", "Rows of Q in a block.", 2},
      {"attention.block_keys", size_value(spec.block_keys), "as the library", "Keys in a block: a multiple of 16.", 2},
      {"attention.on_chip", switch_value(spec.on_chip), "where the chip can", "Cube and AIVs exchange blocks through UB and L1, not GM.", 2},
      {"attention.stages", bounded_value(spec.stages, 1, attention::kMostStages), "as the library", "Blocks in flight, from 1 to 4.", 2},
      {"attention.drain", switch_value(spec.drain), "as the library", "A task's last block ends before the next task's first begins.", 3},
      {"attention.dealing", choice_value<TaskDealing>(spec.dealing, kDealingNames), "as the library",
       "Cores take tasks in turn; runs of tasks of equal weight; or runs of blocks, which may split a task.", 4},
      {"attention.kv_split", size_value(spec.kv_split), "as the library", "The parts that each task's keys are split into.", 4},
      {"attention.l2", choice_value<bool>(spec.bypasses_l2, {"normal", "bypass"}), "`normal`", "With `bypass`, K and V are read past L2.", 5}};
}
// clang-format on

std::vector<ParameterSpec> AttentionOperator::software() {
  return {scalar_cost("attention_start_up_cycles", "of attention, once for each core"),
          scalar_cost("attention_task_cycles", "of attention, for each task on each core"),
          scalar_cost("attention_step_cycles", "of attention, for each Mmad"),
          scalar_cost("attention_piece_cycles", "of attention, for each piece of a block that an AIV works on"),
          scalar_cost("attention_page_cycles", "of attention, to look up a page")};
}

std::unique_ptr<SearchSpace> AttentionOperator::search_space(const Platform& chip, const SourceMap& source) const {
  auto grid = std::make_unique<KeyGrid<AttentionOperator>>(spec(), chip, source);
  grid->vary<std::int64_t>(&AttentionSpec::block_rows, {32, 64, 128, 256});
  grid->vary<std::int64_t>(&AttentionSpec::block_keys, {128, 256, 512, 1024, 2048});
  grid->vary<std::int64_t>(&AttentionSpec::kv_split, {1, 2, 3, 4, 8});
  grid->vary<std::int64_t>(&AttentionSpec::stages, {2, 3, 4});
  grid->vary<TaskDealing>(&AttentionSpec::dealing,
                          {TaskDealing::kRoundRobin, TaskDealing::kRuns, TaskDealing::kSplitRuns});
  grid->vary<bool>(&AttentionSpec::drain, {false, true});
  grid->vary<bool>(&AttentionSpec::bypasses_l2, {true});
  return grid;
}

std::string AttentionOperator::headline() const {
  const AttentionSpec& task = spec();
  return fmt::format("attention {}x{}x{}, {}/{} heads of {}", task.batch.value_or(1), lengths_text(task.q_len),
                     lengths_text(task.kv_len.value_or(task.q_len)), task.q_heads, task.kv_heads.value_or(task.q_heads),
                     task.head_dim);
}

std::string AttentionOperator::label() const {
  const AttentionSpec& how = spec();
  return phrases({{true, fmt::format("cores {}, blocks {}x{}, stages {}", how.cores.value_or(0),
                                     how.block_rows.value_or(0), how.block_keys.value_or(0), how.stages.value_or(0))},
                  {true, how.on_chip == true ? "on chip" : "through GM"},
                  {how.drain == true, "drain"},
                  {true, word_for(how.dealing.value_or(TaskDealing::kRoundRobin), kDealingNames)},
                  {how.kv_split > 1, fmt::format("kv_split {}", how.kv_split.value_or(1))},
                  {how.bypasses_l2 == true, "K and V past L2"}});
}

std::vector<Fact> AttentionOperator::facts(std::span<const Tensor> /*tensors*/) const {
  const AttentionSpec& task = spec();
  const DType kv_dtype = task.kv_dtype.value_or(task.dtype);
  const std::int64_t v_dim = task.v_dim.value_or(task.head_dim);
  return {{"attention",
           phrases({{true, fmt::format("batch {}, q_len {}, kv_len {}", task.batch.value_or(1),
                                       lengths_text(task.q_len), lengths_text(task.kv_len.value_or(task.q_len)))},
                    {task.causal, "causal"},
                    {true, std::string(name_of(task.dtype))},
                    {kv_dtype != task.dtype, fmt::format("K and V {}", name_of(kv_dtype))},
                    {true, word_for(task.layout, kAttentionLayoutNames)},
                    {task.page_size.has_value(), fmt::format("pages of {}", task.page_size.value_or(0))}})},
          {"heads", phrases({{true, fmt::format("{} of Q, {} of K and V, head_dim {}", task.q_heads,
                                                task.kv_heads.value_or(task.q_heads), task.head_dim)},
                             {v_dim != task.head_dim, fmt::format("v_dim {}", v_dim)},
                             {task.rope_dim > 0, fmt::format("rope_dim {}", task.rope_dim)},
                             {task.shared_kv, "V is K"}})},
          {"kernel", label()}};
}

std::vector<std::string> AttentionOperator::traits() const {
  const bool is_latent = attention::is_latent(spec());

  return those_that_hold<std::string>(
      {{is_latent, "latent attention"},
       {!is_latent, attention::is_decode(spec()) ? "decode" : "prefill"},
       {size_of(spec().kv_dtype.value_or(spec().dtype)) != 2_B, "K and V of other than 16 bits"},
       {spec().bypasses_l2 == true, "K and V past L2"}});
}

std::vector<Change> AttentionOperator::changes_worth_trying(const Platform& chip) const {
  const AttentionSpec& how = spec();
  const std::int64_t rows = how.block_rows.value_or(1), keys = how.block_keys.value_or(1);
  const std::int64_t stages = how.stages.value_or(1), split = how.kv_split.value_or(1);
  const auto set = [](std::string_view key, const auto& value) {
    return std::vector{fmt::format("attention.{}={}", key, value)};
  };
  return those_that_hold<Change>(
      {{how.drain == true, {"Run on from one task into the next", set("drain", false)}},
       {stages < attention::kMostStages, {"Keep one more block in flight", set("stages", stages + 1)}},
       {2 * rows <= attention::kMostRows, {"Read K and V for twice as many rows", set("block_rows", 2 * rows)}},
       {rows >= 64, {"Halve the rows of a block, for more tasks", set("block_rows", rows / 2)}},
       {true, {"Rescale half as often", set("block_keys", 2 * keys)}},
       {keys >= 256, {"Halve the keys of a block", set("block_keys", keys / 2)}},
       {how.dealing != TaskDealing::kRoundRobin, {"Deal the tasks in turn", set("dealing", "round_robin")}},
       {how.dealing != TaskDealing::kRuns, {"Deal runs of equal weight", set("dealing", "runs")}},
       {how.dealing != TaskDealing::kSplitRuns, {"Balance the cores by splitting tasks", set("dealing", "split_runs")}},
       {how.dealing != TaskDealing::kSplitRuns, {"Split the keys more finely", set("kv_split", 2 * split)}},
       {split > 1, {"Leave the keys whole", set("kv_split", 1)}},
       {how.on_chip != true && attention::has_direct_paths(chip), {"Exchange blocks on chip", set("on_chip", true)}},
       {how.cores < chip.aics, {"Use all the cores", set("cores", "null")}},
       {how.bypasses_l2 != true, {"Read K and V past L2", set("l2", "bypass")}},
       {how.bypasses_l2 == true, {"Read K and V through L2", set("l2", "normal")}}});
}

// Only the pairs of a query and a key that the mask lets through count.
Demand AttentionOperator::demand(const Chip& chip) const {
  const AttentionSpec& task = spec();
  double pairs = 0;
  for (const attention::Sequence& sequence : attention::sequences_of(task)) {
    const auto queries = static_cast<double>(sequence.queries.size);
    pairs += queries * (static_cast<double>(sequence.keys.size) - (task.causal ? (queries - 1) / 2 : 0));
  }
  const DType dtype = task.kv_dtype.value_or(task.dtype);
  const double products = pairs * static_cast<double>(task.q_heads) *
                          static_cast<double>(task.head_dim + task.rope_dim + task.v_dim.value_or(task.head_dim));
  return {.dtype = dtype,
          .operations = 2 * products,
          .cube_work = Cycles{products / (kFractalRows * kFractalRows) / chip.cube_k_per_cycle[dtype]},
          .inputs = those_that_hold<std::string_view>({{true, "q"},
                                                       {true, "k"},
                                                       {!task.shared_kv, "v"},
                                                       {task.rope_dim > 0, "q_rope"},
                                                       {task.rope_dim > 0, "k_rope"}}),
          .outputs = {"o"}};
}

}  // namespace cubesim
