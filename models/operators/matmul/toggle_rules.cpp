#include <fmt/format.h>

#include "models/blocks/capacity.h"
#include "models/blocks/tiling/check.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

void settle_stagger(MatmulJob& job, Findings& findings) {
  if (!job.schedule.k_stagger) return;
  const CubeTiling& tiling = job.tiling;
  if (tiling.cores == 1) {
    findings.inert("schedule.k_stagger", "one core has no other to avoid");
  } else if (tiling.is_k_full(Axis::kM) || tiling.is_k_full(Axis::kN)) {
    findings.inert("schedule.k_stagger", fmt::format("one chunk of {} covers all of K, so every core starts with it",
                                                     tiling.is_k_full(Axis::kM) ? "A" : "B"));
  } else {
    return;
  }
  job.schedule.k_stagger = false;
}

void check_block_order(const MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings) {
  const bool is_diagonal = job.blocks.l2_block().has_value();
  if (job.schedule.swizzle && job.problem.staging != Staging::kPairedChunks) {
    findings.refuse("schedule.swizzle", fmt::format("it is CATLASS's block order, and {} has none", job.kind->name),
                    "Set template: catlass, or use l2_tiling");
  }
  if (job.schedule.swizzle && is_diagonal)
    findings.refuse("schedule.swizzle", "it sets the order of blocks, and so does l2_tiling", "Keep one of the two");
  CubeTiling asked = stated;
  asked.block = given.single_core.value_or(stated.block);
  if (is_diagonal && clipped(asked, job.problem).block != job.tiling.block)
    findings.inert("tiling.single_core", "with l2_tiling, cores take single tiles of " + list_text(stated.block));
  const GridPoint grid{ceil_div(job.problem.shape.m, job.tiling.block.m),
                       ceil_div(job.problem.shape.n, job.tiling.block.n)};
  if (job.schedule.l2_tiling.form == L2Tiling::Form::kOptimizer && job.blocks.l2_block() == grid) {
    findings.warn(
        "schedule.l2_tiling makes one L2 block: the product fits the optimizer's 100 MiB, or no block of it does. The "
        "cores still take single tiles along diagonals.");
  }
  if (const std::optional<Axis> shared = job.problem.shared_input) {
    if (is_diagonal || (*shared == Axis::kM ? grid.n : grid.m) % 2 != 0) {
      findings.warn(
          fmt::format("schedule.ibshare: the two AIVs of some groups need different parts of {}, and share "
                      "nothing. An even number of blocks along {}, without l2_tiling, pairs them all.",
                      by_axis(*shared, "A", "B"), by_axis(*shared, "N", "M")));
    }
  }
}

void check_hand_written(const MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings) {
  const std::string_view name = job.kind->name;
  if (preloaded_axis(job.schedule.preload))
    findings.refuse("schedule.preload", "m and n are MDL's preload", fmt::format("With {}, use true", name));
  if (job.schedule.constant_tiling)
    findings.inert("schedule.constant_tiling", fmt::format("the tiles of {} are always constants", name));
  const Tiling used = as_keys(stated);
  const auto check = [&](const char* key, std::optional<std::int64_t> Tiling::*field) {
    if (given.*field && given.*field != used.*field)
      findings.inert(key, fmt::format("{} keeps two chunks of each input in L1, each one tile wide", name));
  };
  check("tiling.step_m", &Tiling::step_m);
  check("tiling.step_n", &Tiling::step_n);
  check("tiling.depth_a1", &Tiling::depth_a1);
  check("tiling.depth_b1", &Tiling::depth_b1);
}

// Steps that agree with the depths are what the host tiler writes, and mislead nobody.
void warn_of_unused_steps(const Tiling& given, const CubeTiling& stated, Findings& findings) {
  for (const Axis axis : kAxes) {
    const std::optional<std::int64_t>& step_k = axis == Axis::kM ? given.step_ka : given.step_kb;
    const InputTiling& input = stated.inputs[axis];
    if (!step_k || step_k == input.step_k || *step_k * input.step == input.depth) continue;
    findings.inert(by_axis(axis, "tiling.step_ka", "tiling.step_kb"),
                   fmt::format("Norm copies single base tiles, and {} says how many L1 holds",
                               by_axis(axis, "depth_a1", "depth_b1")));
  }
}

void warn_of_unused_buffers(const MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings) {
  for (const Axis axis : kAxes) {
    if (stated.inputs[axis].l0_buffers > job.tiling.inputs[axis].l0_buffers) {
      findings.inert(by_axis(axis, "tiling.db_l0a", "tiling.db_l0b"),
                     "L0A and L0B alternate together, so both are single unless both are 2");
    }
  }
  if (given.db_l0c != 2) return;
  if (job.unit_flag()) {
    findings.inert("tiling.db_l0c", "with the unit flag, every tile uses the same buffer of L0C");
  } else if (job.tiling.l0c_buffers == 1) {
    findings.inert("tiling.db_l0c", "on this chip CATLASS has one buffer in L0C");
  }
}

// The chip sets its buffers aside by the numbers that it is given, however small the product is.
void warn_of_clipped_overflow(const MatmulJob& job, CubeTiling stated, Findings& findings) {
  const CubeTiling& acting = job.tiling;
  for (const Axis axis : kAxes) stated.inputs[axis].l0_buffers = acting.inputs[axis].l0_buffers;
  const PerBuffer<Bytes> needed = footprint(stated, job.problem);
  for (const Buffer buffer : {Buffer::kL0A, Buffer::kL0B, Buffer::kL0C, Buffer::kBiasTable, Buffer::kL1}) {
    if (needed[buffer] <= job.problem.buffer_size[buffer]) continue;
    findings.warn(fmt::format(
        "The chip would refuse this tiling: as written it needs {} of {}, which holds {}. It was simulated as cut down "
        "to the product, with base: {}, step_ka: {}, step_kb: {}, depth_a1: {}, depth_b1: {}.",
        exact_size_text(needed[buffer]), name_of(buffer), exact_size_text(job.problem.buffer_size[buffer]),
        list_text(acting.base), acting.inputs[Axis::kM].step_k, acting.inputs[Axis::kN].step_k,
        acting.inputs[Axis::kM].depth, acting.inputs[Axis::kN].depth));
    return;
  }
}

}  // namespace

void settle_toggles(MatmulJob& job, const Tiling& given, const CubeTiling& stated, Findings& findings) {
  settle_stagger(job, findings);
  check_block_order(job, given, stated, findings);
  if (!job.kind->is_library) check_hand_written(job, given, stated, findings);
  if (job.problem.staging == Staging::kBaseTiles) warn_of_unused_steps(given, stated, findings);
  warn_of_unused_buffers(job, given, stated, findings);
  warn_of_clipped_overflow(job, stated, findings);
  if (given.cores > job.tiling.cores) {
    findings.warn(fmt::format("tiling.cores is {}, but there are blocks for only {}; the others are not started.",
                              *given.cores, job.tiling.cores));
  }
}

}  // namespace cubesim
