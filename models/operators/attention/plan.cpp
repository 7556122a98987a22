// An attention's rules, the library's choices for what it leaves open, and its workload.
#include <fmt/format.h>

#include <algorithm>

#include "models/blocks/capacity.h"
#include "models/operators/attention/job.h"

namespace cubesim::attention {
namespace {

constexpr std::int64_t kMostTasks = 1 << 21;  // They are listed in memory.

void settle_batch(AttentionSpec& spec, const SourceMap& source) {
  const auto& kv_len = spec.kv_len ? *spec.kv_len : spec.q_len;
  const std::int64_t batch = spec.batch.value_or(std::max(std::ssize(spec.q_len), std::ssize(kv_len)));
  for (const auto& [key, count] :
       {std::pair{"attention.q_len", std::ssize(spec.q_len)}, {"attention.kv_len", std::ssize(kv_len)}}) {
    if (count == 1 || count == batch) continue;
    source.refuse(key, fmt::format("it has {} lengths for {} sequences", count, batch),
                  "Give one for each, or one for all");
  }
  if (batch > kMostTasks)
    source.refuse("attention.batch", "it is too large to simulate", fmt::format("Use at most {}", kMostTasks));
  spec.batch = batch;
}

void check_types(const Job& job, const Chip& chip, const SourceMap& source) {
  for (const auto& [key, dtype] :
       {std::pair{"attention.dtype", job.spec.dtype}, {"attention.kv_dtype", job.kv_dtype}}) {
    const bool is_listed =
        std::ranges::count(
            std::array{DType::kFp16, DType::kBf16, DType::kFp32, DType::kInt8, DType::kFp8, DType::kHif8}, dtype) > 0;
    if (!is_listed || chip.cube_k_per_cycle[dtype] == 0)
      source.refuse(key, fmt::format("attention on {} does not take {}", chip.name, name_of(dtype)),
                    "Use fp16, bf16, fp32 or int8");
  }
  if (job.kv_dtype != job.spec.dtype && (size_of(job.kv_dtype) != 1_B || size_of(job.spec.dtype) != 2_B)) {
    source.refuse("attention.kv_dtype",
                  fmt::format("{} does not go with a Q of {}", name_of(job.kv_dtype), name_of(job.spec.dtype)),
                  "Use the same type, or 8 bits beside fp16 or bf16");
  }
}

void check_sizes(const Job& job, const Chip& chip, const SourceMap& source) {
  const AttentionSpec& spec = job.spec;
  if (spec.q_heads % job.kv_heads != 0) {
    source.refuse("attention.kv_heads",
                  fmt::format("{} heads of K and V do not divide {} of Q", job.kv_heads, spec.q_heads),
                  "Give each the same number of Q's heads");
  }
  if (spec.shared_kv && job.v_dim > spec.head_dim) {
    source.refuse("attention.v_dim", fmt::format("V is a part of K, which has only {} columns", spec.head_dim),
                  "Lower it, or remove shared_kv");
  }
  for (const auto& [queries, keys] : job.sequences) {
    if (!spec.causal || queries.size <= keys.size) continue;
    source.refuse("attention.kv_len",
                  fmt::format("with {} keys, the first of {} causal queries would see none", keys.size, queries.size),
                  "Count the new tokens in kv_len too");
  }
  if (spec.cores > chip.aics) {
    source.refuse("attention.cores", fmt::format("the chip has {} AICs, not {}", chip.aics, *spec.cores),
                  fmt::format("Use at most {}", chip.aics));
  }
  if (spec.block_keys && *spec.block_keys % kFractalRows != 0) {
    source.refuse("attention.block_keys", "it is not a multiple of 16",
                  fmt::format("Use {}", round_up(*spec.block_keys, kFractalRows)));
  }
  // Before any product of sizes can overflow.
  const Sequence& last = job.sequences.back();
  const auto elements = [](Extent tokens, std::int64_t heads, std::int64_t width) {
    return static_cast<double>(tokens.begin + tokens.size) * static_cast<double>(heads) * static_cast<double>(width);
  };
  check_fits_hbm(
      elements(last.queries, spec.q_heads, job.qk_dim() + job.v_dim) +
          elements({last.keys.begin, round_up(last.keys.size, spec.page_size.value_or(1))}, job.kv_heads, job.qk_dim()),
      chip, "attention", source);
}

// Returns what stands in the way of blocks of that many rows, or nothing.
std::string try_blocks(Job& job, std::int64_t block_rows, const Chip& chip) {
  const AttentionSpec& spec = job.spec;
  job.block_rows = block_rows;
  job.rows = 1;
  for (const Sequence& sequence : job.sequences) {
    const auto [heads, tokens] = task_shape(job, sequence);
    job.rows = std::max(job.rows, heads * tokens);
  }
  job.block_keys = spec.block_keys.value_or(!job.on_chip                                ? 512
                                            : job.rows <= kTile / 2 && !is_latent(spec) ? 2 * kTile
                                                                                        : kTile);
  // On chip, the library's timings show no overlap between blocks of wide heads.
  const std::int64_t in_flight = job.on_chip ? (job.v_dim > kTile ? 1 : 3) : (is_latent(spec) ? 2 : 3);
  job.stages = spec.stages.value_or(in_flight);
  if (const std::int64_t most = job.on_chip ? kTile : kMostRows; job.rows * job.terms > most)
    return fmt::format("{} rows of L0C, where a block may have {}", job.rows * job.terms, most);
  return place_buffers(job, chip);
}

void choose_blocks(Job& job, const Chip& chip, const SourceMap& source) {
  const AttentionSpec& spec = job.spec;
  const bool can_stay_on_chip = has_direct_paths(chip) && job.terms == 1;
  if (spec.on_chip == true && !can_stay_on_chip) {
    source.refuse("attention.on_chip",
                  job.terms > 1 ? "K and V that are narrower than Q go through GM"
                                : chip.name + " has no paths between L0C, UB and L1",
                  "Remove it");
  }
  std::string problem;
  for (const bool on_chip : {true, false}) {
    if (spec.on_chip.value_or(on_chip && can_stay_on_chip) != on_chip) continue;
    job.on_chip = on_chip;
    const std::int64_t usual = !on_chip && is_latent(spec) ? kMostRows : kTile;
    for (std::int64_t rows = spec.block_rows.value_or(usual / job.terms);
         rows >= spec.block_rows.value_or(kFractalRows); rows /= 2) {
      problem = try_blocks(job, rows, chip);
      if (problem.empty()) return;
    }
  }
  const char* key = spec.block_keys   ? "attention.block_keys"
                    : spec.block_rows ? "attention.block_rows"
                                      : "attention.head_dim";
  source.refuse(
      key, fmt::format("blocks of {} rows and {} keys need {}", job.rows, job.block_keys, problem),
      spec.block_keys || spec.block_rows ? "Use smaller blocks" : "Use smaller heads, or a chip with larger buffers");
}

// Few tasks are split, if that leaves each part 512 keys.
std::int64_t usual_kv_split(const Job& job, std::int64_t tasks, std::int64_t cores) {
  const std::int64_t keys = std::ranges::max(job.spec.kv_len.value_or(job.spec.q_len));
  const bool is_short = (job.spec.q_heads > job.kv_heads && keys < 2048) || (job.spec.page_size && keys <= 1024);
  return is_short || 5 * tasks >= 2 * cores ? 1 : std::clamp<std::int64_t>(keys / 512, 1, cores / tasks);
}

std::vector<Tensor> lay_out_tensors(Job& job) {
  const AttentionSpec& spec = job.spec;
  const Sequence& last = job.sequences.back();
  const std::int64_t queries = last.queries.begin + last.queries.size;
  const std::int64_t keys = last.keys.begin + round_up(last.keys.size, spec.page_size.value_or(1));
  std::vector<Tensor> tensors;
  const auto add = [&](bool is_needed, const char* name, std::int64_t rows, std::int64_t columns, DType dtype) {
    if (is_needed) tensors.push_back({name, rows, columns, dtype});
    return static_cast<TensorId>(tensors.size() - 1);
  };
  const auto add_heads = [&](bool is_needed, const char* name, bool of_keys, std::int64_t width) {
    const std::int64_t heads = of_keys ? job.kv_heads : spec.q_heads;
    const std::int64_t in_a_row = spec.layout == AttentionLayout::kBsnd ? heads : 1;
    const TensorId id = add(is_needed, name, (of_keys ? keys : queries) * heads / in_a_row, in_a_row * width,
                            of_keys ? job.kv_dtype : spec.dtype);
    if (is_needed) tensors.back().bypasses_l2 = of_keys && spec.bypasses_l2 == true;
    return id;
  };
  std::int64_t all_rows = 0;
  for (const std::vector<Task>& own : job.tasks)
    all_rows = std::max(all_rows, own.back().first_row + own.back().rows());
  const std::int64_t slot_rows = std::ssize(job.tasks) * job.stages * job.rows * job.terms;
  const std::int64_t part_rows =
      job.splits.empty() ? 0 : (job.splits.back().parts.begin + job.splits.back().parts.size) * job.rows;
  // A tensor that is not needed gets the id of the one before, which for a shared V is K.
  job.tensors = {.q = add_heads(true, "q", false, spec.head_dim),
                 .k = add_heads(true, "k", true, spec.head_dim),
                 .v = add_heads(!spec.shared_kv, "v", true, job.v_dim),
                 .q_rope = add_heads(spec.rope_dim > 0, "q_rope", false, spec.rope_dim),
                 .k_rope = add_heads(spec.rope_dim > 0, "k_rope", true, spec.rope_dim),
                 .mask = add(spec.causal, "mask", kMaskPitch, kMaskPitch, DType::kInt8),
                 .o = add_heads(true, "o", false, job.v_dim),
                 .q_terms = add(job.terms > 1, "q_terms", all_rows * job.terms, job.qk_dim(), job.kv_dtype),
                 .scores = add(!job.on_chip, "s", slot_rows, job.block_keys, DType::kFp32),
                 .weights = add(!job.on_chip, "p", slot_rows, job.block_keys, job.kv_dtype),
                 .outputs = add(!job.on_chip, "pv", slot_rows, job.v_dim, DType::kFp32),
                 .running = add(job.vector.running == 0_B, "running",
                                std::ssize(job.tasks) * job.lanes * job.share_of(job.rows), job.v_dim, DType::kFp32),
                 .parts = add(part_rows > 0, "parts", part_rows, job.v_dim, DType::kFp32),
                 .part_statistics = add(part_rows > 0, "part_statistics", part_rows, kStatisticsPerRow, DType::kFp32)};
  return tensors;
}

std::int64_t estimated_instructions(const Job& job) {
  double blocks = 0;
  for (const std::vector<Task>& own : job.tasks) {
    for (const Task& task : own) blocks += static_cast<double>(task.blocks.size);
  }
  const std::int64_t tiles = ceil_div(job.block_keys, kTile) * ceil_div(job.qk_dim() + job.v_dim, kTile);
  const std::int64_t pages = ceil_div(kTile, job.spec.page_size.value_or(kTile));
  const std::int64_t per_block = 100 + tiles * (10 + 2 * pages + job.rows / 4);
  return static_cast<std::int64_t>(blocks * static_cast<double>(per_block));
}

Workload workload_of(Job given) {
  Workload workload{.tensors = lay_out_tensors(given), .estimated_instructions = estimated_instructions(given)};
  const auto job = std::make_shared<const Job>(std::move(given));
  const auto cores = static_cast<int>(job->tasks.size()), lanes = static_cast<int>(job->lanes);
  for (int core = 0; core < cores; ++core)
    workload.programs.push_back(
        {{CoreKind::kAic, core, core}, [=](InstructionSink& sink) { run_cube(*job, core, sink); }});
  for (int aiv = 0; aiv < cores * lanes; ++aiv) {
    workload.programs.push_back({{CoreKind::kAiv, aiv, aiv / lanes, aiv % lanes},
                                 [=](InstructionSink& sink) { run_vector(*job, aiv / lanes, aiv % lanes, sink); }});
  }
  return workload;
}

Job job_for(const AttentionSpec& spec, const Platform& chip) {
  const DType kv_dtype = spec.kv_dtype.value_or(spec.dtype);
  return {.spec = spec,
          .kv_heads = spec.kv_heads.value_or(spec.q_heads),
          .v_dim = spec.v_dim.value_or(spec.head_dim),
          .kv_dtype = kv_dtype,
          .terms = kv_dtype == spec.dtype ? 1 : 2,
          .lanes = chip.aivs / chip.aics,
          .longest_stride = chip.nd_to_nz_longest_stride,
          .has_registers = chip.has_vector_registers,
          .start_up = chip.cost("attention_start_up_cycles"),
          .per_task = chip.cost("attention_task_cycles"),
          .per_step = chip.cost("attention_step_cycles"),
          .per_piece = chip.cost("attention_piece_cycles"),
          .per_page = chip.cost("attention_page_cycles"),
          .sequences = sequences_of(spec)};
}

}  // namespace
}  // namespace cubesim::attention

namespace cubesim {

Planned AttentionOperator::plan(const Platform& chip, Findings& findings) const {
  const SourceMap& source = findings.source();
  AttentionSpec task = spec();
  attention::settle_batch(task, source);
  attention::Job job = attention::job_for(task, chip);
  attention::check_types(job, chip, source);
  attention::check_sizes(job, chip, source);
  attention::choose_blocks(job, chip, source);

  // The library has one kernel for causal prefill and paged caches, which serving needs, and another for the rest.
  const bool is_served =
      !job.on_chip && !attention::is_latent(task) && (task.page_size || (task.causal && !attention::is_decode(task)));
  const std::int64_t cores = task.cores.value_or(chip.aics);
  const std::int64_t tasks = attention::count_tasks(job);
  const TaskDealing dealing = task.dealing.value_or(job.on_chip ? TaskDealing::kRuns
                                                    : is_served ? TaskDealing::kRoundRobin
                                                                : TaskDealing::kSplitRuns);
  const std::int64_t kv_split =
      task.kv_split.value_or(dealing == TaskDealing::kSplitRuns ? 1 : attention::usual_kv_split(job, tasks, cores));
  if (tasks > attention::kMostTasks / kv_split) {
    source.refuse("attention", fmt::format("it has more than {} tasks", attention::kMostTasks),
                  "Simulate a part of the batch, or use larger blocks and a smaller kv_split");
  }
  job.drains = task.drain.value_or(is_served);
  attention::deal_tasks(job, cores, dealing, kv_split);

  task.cores = cores;
  task.block_rows = job.block_rows;
  task.block_keys = job.block_keys;
  task.stages = job.stages;
  task.on_chip = job.on_chip;
  task.drain = job.drains;
  task.dealing = dealing;
  task.kv_split = kv_split;
  Workload workload = attention::workload_of(std::move(job));
  Bytes stored;
  for (const Tensor& tensor : workload.tensors) stored += tensor.size();
  check_fits_hbm(static_cast<double>(stored.count), chip, "attention", source);
  return {std::make_shared<const AttentionOperator>(task), std::move(workload)};
}

}  // namespace cubesim
