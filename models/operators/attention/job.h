// All that the programs of an attention kernel are generated from.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "models/blocks/buffer_ring.h"
#include "models/operators/attention/operator.h"

namespace cubesim::attention {

inline constexpr std::int64_t kTile = 128;  // Rows of an Mmad, and keys of a copy.
inline constexpr std::int64_t kMostRows = 2 * kTile;
inline constexpr std::int64_t kMostStages = 4;
inline constexpr Bytes kWidestCopy = 512_B;  // Of a row of K or V.
inline constexpr Bytes kL0Slot = 32_KiB;
inline constexpr Bytes kL0cSlot = 64_KiB;
inline constexpr Bytes kFloat = 4_B;
inline constexpr std::int64_t kMaskPitch = 2048;  // The library's mask is a square of this side, whatever the lengths.
inline constexpr std::int64_t kStatisticsPerRow = 16;  // A part's maximum and sum, 32 B each.

// Between an AIC and its AIVs. The last two free slots of UB.
enum CrossFlag : std::uint8_t { kQueriesSplit, kScoresReady, kWeightsReady, kOutputReady, kScoresFree, kOutputFree };

inline bool is_latent(const AttentionSpec& spec) { return spec.rope_dim > 0 || spec.shared_kv; }
inline bool is_decode(const AttentionSpec& spec) { return std::ranges::max(spec.q_len) <= 16; }
inline bool has_direct_paths(const Chip& chip) {
  return chip.can_move(Buffer::kL0C, Buffer::kUb) && chip.can_move(Buffer::kUb, Buffer::kL1);
}

// Its tokens among those of the batch. Keys begin on a page.
struct Sequence {
  Extent queries, keys;
};
std::vector<Sequence> sequences_of(const AttentionSpec& spec);

// Some tokens of some heads that share their keys, against some of the blocks of keys that they see.
struct Task {
  std::int64_t sequence = 0;
  Extent heads, tokens;
  std::int64_t keys = 0;      // All that its last token sees.
  std::int64_t diagonal = 0;  // From this key on, blocks are masked.
  Extent blocks;
  std::int64_t part = -1;      // Its place in the workspace, if these are not all of its blocks.
  std::int64_t first_row = 0;  // Among the rows of all tasks.

  [[nodiscard]] std::int64_t rows() const { return heads.size * tokens.size; }
};

// A task whose parts the AIVs combine.
struct SplitTask {
  Task whole;
  Extent parts;
};

struct KeyBlock {
  const Task* task = nullptr;
  Extent keys;
  bool is_first = false, is_last = false;
  std::int64_t number = 0;  // Among its core's.

  [[nodiscard]] bool is_masked() const { return keys.begin >= task->diagonal; }
};

struct CubeBuffers {
  RingSize queries, weights, keys;  // Without slots for the weights, P takes turns with Q in its slots.
  std::int64_t l0c_slots = 2;
};

struct VectorBuffers {
  std::int64_t piece = 0;    // Elements that an AIV works on at a time.
  RingSize scores, outputs;  // On chip: where Fixpipe writes.
  RingSize in, out, mask;
  Bytes scratch, running;  // With no room for it, the running output is in GM.
  Bytes statistic;         // One number for each of the AIV's rows.
};

struct Tensors {
  TensorId q = 0, k = 0, v = 0, q_rope = 0, k_rope = 0, mask = 0, o = 0;
  TensorId q_terms = 0, scores = 0, weights = 0, outputs = 0, running = 0, parts = 0, part_statistics = 0;
};

struct Job {
  AttentionSpec spec;
  // The rest has no value that is left open.
  std::int64_t kv_heads = 1, v_dim = 1;
  DType kv_dtype = DType::kFp16;
  std::int64_t terms = 1;  // Beside narrower keys, each row of Q and of P becomes this many of their type.
  std::int64_t block_rows = 1, block_keys = 1, stages = 1;
  std::int64_t rows = 1;  // The most that a task has.
  std::int64_t lanes = 1;
  std::int64_t longest_stride = 0;  // Of ND to NZ, in elements.
  bool on_chip = false, drains = false, has_registers = false;
  Cycles start_up, per_task, per_step, per_piece, per_page;

  std::vector<Sequence> sequences;
  std::vector<std::vector<Task>> tasks;  // By core.
  std::vector<SplitTask> splits;
  CubeBuffers cube;
  VectorBuffers vector;
  Tensors tensors;

  [[nodiscard]] std::int64_t qk_dim() const { return spec.head_dim + spec.rope_dim; }
  [[nodiscard]] std::int64_t share_of(std::int64_t task_rows) const { return ceil_div(task_rows, lanes); }
  // Columns of V for an Mmad: more if the rows are few, which makes its copies longer.
  [[nodiscard]] std::int64_t v_tile() const {
    const std::int64_t widest = kWidestCopy.count / size_of(kv_dtype).count;
    return std::min({v_dim, widest, rows * terms <= kTile / 2 ? 2 * kTile : kTile});
  }

  [[nodiscard]] std::int64_t blocks_in(const Task& task) const {
    return ceil_div(task.diagonal, block_keys) + ceil_div(task.keys - task.diagonal, block_keys);
  }
  [[nodiscard]] Extent keys_of(const Task& task, std::int64_t block) const {
    const std::int64_t unmasked = ceil_div(task.diagonal, block_keys);
    if (block < unmasked) return Extent{0, task.diagonal}.piece(block, block_keys);
    return Extent{task.diagonal, task.keys - task.diagonal}.piece(block - unmasked, block_keys);
  }
  // The first row of a block's slot, in each of the workspaces that pass it between the cores.
  [[nodiscard]] std::int64_t slot_row(std::int64_t core, const KeyBlock& block) const {
    return (core * stages + block.number % stages) * rows * terms;
  }

  // Calls `begin` for each block of a core, and `end` once the blocks that are in flight with it have begun.
  template <typename Begin, typename End>
  void walk(std::int64_t core, Begin begin, End end) const {
    std::deque<KeyBlock> in_flight;
    const auto end_all_but = [&](std::int64_t kept) {
      for (; std::ssize(in_flight) > kept; in_flight.pop_front()) end(in_flight.front());
    };
    std::int64_t number = 0;
    for (const Task& task : tasks[core]) {
      for (std::int64_t next = 0; next < task.blocks.size; ++next) {
        in_flight.push_back(
            {&task, keys_of(task, task.blocks.begin + next), next == 0, next + 1 == task.blocks.size, number++});
        begin(in_flight.back());
        end_all_but(stages - 1);
      }
      if (drains) end_all_but(0);
    }
    end_all_but(0);
  }
};

// Fills in the tasks and the splits, for at most that many cores.
void deal_tasks(Job& job, std::int64_t cores, TaskDealing dealing, std::int64_t kv_split);
// The heads and tokens of a sequence's first task.
std::pair<std::int64_t, std::int64_t> task_shape(const Job& job, const Sequence& sequence);
std::int64_t count_tasks(const Job& job);

// Fills in the buffers. Returns what does not fit, or nothing.
std::string place_buffers(Job& job, const Chip& chip);

void run_cube(const Job& job, std::int64_t core, InstructionSink& sink);
void run_vector(const Job& job, std::int64_t core, std::int64_t lane, InstructionSink& sink);
// The AIV's share of the split tasks.
void combine_parts(const Job& job, std::int64_t aiv, InstructionSink& sink);

}  // namespace cubesim::attention
