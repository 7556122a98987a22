// The tasks of an attention kernel, and which core gets which.
#include <algorithm>
#include <span>

#include "models/operators/attention/job.h"

namespace cubesim::attention {
namespace {

Task task_at(const Job& job, std::int64_t sequence, Extent heads, Extent tokens) {
  const Sequence& own = job.sequences[sequence];
  Task task{sequence, heads, tokens, own.keys.size, own.keys.size};
  if (job.spec.causal) {
    const std::int64_t seen_by_first = own.keys.size - own.queries.size + tokens.begin + 1;
    task.keys = seen_by_first + tokens.size - 1;
    task.diagonal = tokens.size == 1 ? task.keys : seen_by_first - seen_by_first % std::min(kTile, job.block_keys);
  }
  task.blocks = {0, job.blocks_in(task)};
  return task;
}

// Taken in turn, the heads of one band run side by side. In a run, the tasks of one KV head follow one another.
std::vector<Task> listed_tasks(const Job& job, bool heads_fastest) {
  const std::int64_t group = job.spec.q_heads / job.kv_heads;
  std::vector<Task> tasks;
  for (std::int64_t sequence = 0; sequence < std::ssize(job.sequences); ++sequence) {
    const Extent all_tokens{0, job.sequences[sequence].queries.size};
    const auto [heads, tokens] = task_shape(job, job.sequences[sequence]);
    const std::int64_t bands = ceil_div(all_tokens.size, tokens);
    for (std::int64_t place = 0; place < bands * job.kv_heads; ++place) {
      const std::int64_t kv_head = heads_fastest ? place % job.kv_heads : place / bands;
      const Extent band = all_tokens.piece(heads_fastest ? place / job.kv_heads : place % bands, tokens);
      for (std::int64_t pack = 0; pack * heads < group; ++pack)
        tasks.push_back(task_at(job, sequence, Extent{kv_head * group, group}.piece(pack, heads), band));
    }
  }
  return tasks;
}

// The library's measure of the work in some blocks.
double weight_of(const Job& job, const Task& task, Extent blocks) {
  const Extent last = job.keys_of(task, blocks.begin + blocks.size - 1);
  const std::int64_t keys = last.begin + last.size - job.keys_of(task, blocks.begin).begin;
  return static_cast<double>(6 * ceil_div(task.rows(), kFractalRows) * blocks.size + 10 * ceil_div(keys, 64));
}

std::vector<Task> split_evenly(const std::vector<Task>& tasks, std::int64_t kv_split) {
  std::vector<Task> parts;
  for (const Task& task : tasks) {
    const std::int64_t count = std::min(kv_split, task.blocks.size);
    for (std::int64_t part = 0; part < count; ++part) {
      const std::int64_t first = task.blocks.size * part / count;
      parts.emplace_back(task).blocks = {first, task.blocks.size * (part + 1) / count - first};
    }
  }
  return parts;
}

// Each core takes what is nearest to the remaining weight over the remaining cores. Returns each task's core.
std::vector<std::int64_t> cut_into_runs(const Job& job, std::vector<Task>& tasks, std::int64_t cores, bool may_split) {
  double left = 0;
  for (const Task& task : tasks) left += weight_of(job, task, task.blocks);
  std::vector<Task> cut;
  std::vector<std::int64_t> owners;
  std::int64_t core = 0;
  double taken = 0;
  for (const Task& task : tasks) {
    const std::int64_t step = may_split ? 1 : task.blocks.size;
    for (std::int64_t done = 0; done < task.blocks.size; done += step) {
      const Extent blocks{task.blocks.begin + done, step};
      const double weight = weight_of(job, task, blocks);
      const bool is_full =
          taken > 0 && core + 1 < cores && taken + weight / 2 > left / static_cast<double>(cores - core);
      if (is_full) {
        left -= std::exchange(taken, 0);
        ++core;
      }
      if (done == 0 || is_full) {
        cut.emplace_back(task).blocks = {blocks.begin, 0};
        owners.push_back(core);
      }
      cut.back().blocks.size += step;
      taken += weight;
    }
  }
  tasks = std::move(cut);
  return owners;
}

}  // namespace

std::vector<Sequence> sequences_of(const AttentionSpec& spec) {
  const AttentionSpec::Lengths& kv_len = spec.kv_len ? *spec.kv_len : spec.q_len;
  std::vector<Sequence> sequences;
  Sequence next;
  for (std::int64_t index = 0; index < spec.batch.value_or(1); ++index) {
    next.queries = {next.queries.begin + next.queries.size, spec.q_len[index % std::ssize(spec.q_len)]};
    next.keys = {next.keys.begin + round_up(next.keys.size, spec.page_size.value_or(1)),
                 kv_len[index % std::ssize(kv_len)]};
    sequences.push_back(next);
  }
  return sequences;
}

std::pair<std::int64_t, std::int64_t> task_shape(const Job& job, const Sequence& sequence) {
  const std::int64_t tokens = std::min(job.block_rows, sequence.queries.size);
  return {std::min(job.block_rows / tokens, job.spec.q_heads / job.kv_heads), tokens};
}

std::int64_t count_tasks(const Job& job) {
  std::int64_t count = 0;
  for (const Sequence& sequence : job.sequences) {
    const auto [heads, tokens] = task_shape(job, sequence);
    count += job.kv_heads * ceil_div(job.spec.q_heads / job.kv_heads, heads) * ceil_div(sequence.queries.size, tokens);
  }
  return count;
}

void deal_tasks(Job& job, std::int64_t cores, TaskDealing dealing, std::int64_t kv_split) {
  const bool in_turn = dealing == TaskDealing::kRoundRobin;
  std::vector<Task> tasks = split_evenly(listed_tasks(job, in_turn), kv_split);
  const auto owners =
      in_turn ? std::vector<std::int64_t>{} : cut_into_runs(job, tasks, cores, dealing == TaskDealing::kSplitRuns);
  job.tasks.resize(static_cast<std::size_t>(in_turn ? std::min(cores, std::ssize(tasks)) : owners.back() + 1));
  std::int64_t parts = 0, rows = 0;
  for (std::int64_t index = 0; index < std::ssize(tasks); ++index) {
    Task& task = tasks[index];
    task.first_row = std::exchange(rows, rows + task.rows());
    if (task.blocks.size < job.blocks_in(task)) {
      if (task.blocks.begin == 0) job.splits.push_back({task, {parts, 0}});
      ++job.splits.back().parts.size;
      task.part = parts++;
    }
    job.tasks[in_turn ? index % cores : owners[index]].push_back(task);
  }
}

}  // namespace cubesim::attention
