// A quantised or grouped product with every choice made: all that its programs are generated from.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "models/blocks/mmad/block_mmad.h"
#include "models/operators/matmul/stages.h"
#include "models/operators/platform.h"

namespace cubesim::staged {

// Cross-core flags.
inline constexpr std::uint8_t kTileTaken = 0;
inline constexpr std::uint8_t kTileStored = 1;
inline constexpr std::uint8_t kWeightsUsed = 2;
inline constexpr std::uint8_t kWeightsReady = 3;

inline constexpr std::int64_t kPanelSlots = 3;

// Where a group's B is. One that is read once may bypass L2, and then lies in a tensor of its own.
struct Placement {
  TensorId tensor = 0;
  std::int64_t index = 0;
};

struct Job : MmadPlan {
  MatmulSpec spec;
  Stages stages;
  BlockOrder blocks;  // Without groups.
  std::function<std::unique_ptr<BlockMmad>(CubeCore&)> make_loop;
  int lanes = 0;  // AIVs at work in each group of cores.
  bool has_vector_registers = false;
  Cycles mixed_start_up;  // Of every core, where AIVs take part.
  Cycles split_start_up, per_piece, per_group;

  std::vector<Tensor> tensors;
  PerAxis<MatrixLayout> stored{};  // As given. `inputs` is what the cubes read.
  std::vector<Placement> placements;
  MatrixLayout c;
  PerAxis<MatrixLayout> scales{};  // With no rows where there are none.
  MatrixLayout zero_points;
  MatrixLayout sums;  // The slots through which the AIVs get their tiles, unless these land in UB.
  bool lands_in_ub = false;
  std::int64_t slots = 1;
  std::int64_t band_rows = 0;  // Of a tile of sums, that an AIV works on at one time.

  [[nodiscard]] bool is_grouped() const { return !spec.groups.empty(); }
  // MDL is done with a chunk when it asks for the next, so the AIVs can be told early to fill the slot after that.
  [[nodiscard]] bool fills_l1_ahead() const {
    return problem.staging == Staging::kChunks && tiling.inputs[Axis::kN].slots() > 1 && preload == Preload::kOff;
  }
  // The rows of groups are counted straight through A and C.
  [[nodiscard]] std::int64_t batch_of_rows(std::int64_t batch) const { return is_grouped() ? 0 : batch; }
  [[nodiscard]] std::int64_t slices() const { return k_slice > 0 ? ceil_div(spec.shape.k, k_slice) : 1; }
  [[nodiscard]] GmRegion region_of(const MatrixLayout& matrix, Axis axis, std::int64_t batch, Extent outer,
                                   Extent k) const;
  // The factors, or the offsets, of a part of B.
  [[nodiscard]] GmRegion factors_of(const MatrixLayout& factors, std::int64_t batch, Extent columns, Extent k) const;
  // Where an AIV's share of a tile of sums lands in its UB.
  [[nodiscard]] LocalSpan landing(std::int64_t slot, const Block& tile) const;
  [[nodiscard]] std::int64_t rows_of_each_aiv(std::int64_t rows) const {
    return round_up(ceil_div(rows, lanes), stages.terms);
  }
};

// The blocks of one group of cores. Those of a grouped product are numbered through all its groups, and dealt in turn.
class BlockCursor {
 public:
  BlockCursor(const Job& job, std::int64_t core) : job_(&job), blocks_(job.blocks.blocks_of(core)), task_(core) {}
  std::optional<Block> next();
  // The groups whose sizes it has read since this was last asked.
  std::int64_t take_groups_read() { return std::exchange(groups_read_, 0); }

 private:
  const Job* job_;
  BlockOrder::Cursor blocks_;
  std::int64_t task_;  // From the start of the present group.
  std::size_t group_ = 0;
  std::int64_t first_row_ = 0;
  std::int64_t groups_read_ = 1;
};

// Wave w is the w-th block of every AIC. Its panels are the different parts of B that those need.
class Waves {
 public:
  explicit Waves(const Job& job);
  bool advance();  // False after the last.
  [[nodiscard]] std::int64_t number() const { return number_; }
  [[nodiscard]] const std::vector<Block>& panels() const { return panels_; }
  // The matrix of the workspace that holds a block's panel.
  [[nodiscard]] std::int64_t place_of(const Block& block) const;

 private:
  std::vector<BlockCursor> cursors_;
  std::vector<Block> panels_;
  std::int64_t number_ = -1;
};

// Makes every choice, and writes it into `spec`. Throws InputError.
Job resolve_job(MatmulSpec& spec, const Platform& chip, Findings& findings);
Workload workload_of(Job job);

// The AIC's loop over its blocks. An AIV that fills L1 runs it too, with a sink that drops everything, to learn the
// order of the chunks.
void run_blocks(const Job& job, std::int64_t aic, InstructionSink& sink, InputFeed* aiv_feed = nullptr);
void run_aiv(const Job& job, const CoreId& core, InstructionSink& sink);

}  // namespace cubesim::staged
