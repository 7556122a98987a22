#include "models/operators/matmul/templates.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace cubesim {
namespace {

bool has_one_tile_per_core(const MatmulJob& job) {
  return job.blocks.most_blocks() == 1 && job.tiling.tiles_along(Axis::kM) == 1 &&
         job.tiling.tiles_along(Axis::kN) == 1;
}

bool has_one_mmad_per_core(const MatmulJob& job) { return has_one_tile_per_core(job) && job.tiling.k_steps() == 1; }

void settle_basic(MatmulJob& job, const Tiling& /*given*/, Findings& findings) {
  job.schedule.unit_flag = job.schedule.unit_flag.value_or(!has_one_mmad_per_core(job));
  if (job.schedule.preload == Preload::kNextBlock && has_one_tile_per_core(job))
    findings.inert("schedule.preload", "each core has one tile, so there is no next one to load for");
}

void settle_library_rules(MatmulJob& job, Findings& findings) {
  if (job.splits_k() && job.problem.bias) {
    findings.refuse("tiling.single_core", "the Matmul API refuses split-K with a bias",
                    "Set its k to " + std::to_string(job.problem.shape.k) + ", or drop the bias");
  }
  if (job.schedule.preload == Preload::kNextBlock) {
    findings.refuse("schedule.preload", "true loads for the next block, which only catlass and basic can do",
                    "With mdl, use m or n");
  }
}

void settle_norm(MatmulJob& job, const Tiling& /*given*/, Findings& findings) {
  Schedule& schedule = job.schedule;
  settle_library_rules(job, findings);
  schedule.unit_flag = schedule.unit_flag.value_or(true);
  if (schedule.k_stagger) findings.inert("schedule.k_stagger", "Norm accepts the flag and never reads it; use mdl");
  if (schedule.preload != Preload::kOff) findings.inert("schedule.preload", "Norm never reads it; use mdl");
  schedule.k_stagger = false;
  schedule.preload = Preload::kOff;
}

void settle_mdl_preload(MatmulJob& job, Findings& findings) {
  const std::optional<Axis> preloaded = preloaded_axis(job.schedule.preload);
  if (!preloaded) return;
  const CubeTiling& tiling = job.tiling;
  for (const Axis axis : {*preloaded, other(*preloaded)}) {
    if (tiling.is_k_full(axis)) continue;
    findings.refuse(
        "schedule.preload",
        fmt::format("MDL's preload needs chunks of A and B that cover all of K, but {} is {} of {} K steps",
                    by_axis(axis, "step_ka", "step_kb"), tiling.inputs[axis].step_k, tiling.k_steps()),
        fmt::format("Set step_ka and step_kb to {} if that fits L1, or turn preload off", tiling.k_steps()));
  }
  const InputTiling& input = tiling.inputs[*preloaded];
  if (input.slots() == 2 && input.step < tiling.tiles_along(*preloaded)) return;
  findings.inert("schedule.preload", fmt::format("{} has only one {}", by_axis(*preloaded, "A", "B"),
                                                 input.slots() == 1 ? "slot in L1" : "chunk in a block"));
  job.schedule.preload = Preload::kOff;
}

void settle_mdl(MatmulJob& job, const Tiling& given, Findings& findings) {
  settle_library_rules(job, findings);
  job.schedule.unit_flag = job.schedule.unit_flag.value_or(false);
  settle_mdl_preload(job, findings);
  const std::int64_t a = ceil_div(job.tiling.k_steps(), job.tiling.inputs[Axis::kM].step_k);
  const std::int64_t b = ceil_div(job.tiling.k_steps(), job.tiling.inputs[Axis::kN].step_k);
  if (given.step_ka && given.step_kb && std::max(a, b) % std::min(a, b) != 0) {
    findings.warn(fmt::format(
        "tiling.step_ka and step_kb cut K into {} and {} chunks. The vendor's debug builds require one count to divide "
        "the other.",
        a, b));
  }
}

void settle_catlass(MatmulJob& job, const Tiling& given, Findings& findings) {
  job.schedule.unit_flag = job.schedule.unit_flag.value_or(false);
  if (job.schedule.preload == Preload::kNextBlock && job.blocks.most_blocks() == 1) {
    findings.inert("schedule.preload", "each core has one block, so there is no next one to load for");
    job.schedule.preload = Preload::kOff;
  }
  if (given.step_ka && given.step_kb && given.step_ka != given.step_kb)
    findings.inert("tiling.step_kb", "in CATLASS, A and B share the chunk length that step_ka gives");
}

std::unique_ptr<BlockMmad> make_basic_loop(const MatmulJob& job, CubeCore& core) {
  return has_one_mmad_per_core(job) ? make_single_mmad(core) : make_double_buffered_loop(core);
}

template <std::unique_ptr<BlockMmad> (*Make)(CubeCore&)>
std::unique_ptr<BlockMmad> for_any_job(const MatmulJob& /*job*/, CubeCore& core) {
  return Make(core);
}

}  // namespace

std::span<const Template> templates() {
  static constexpr auto kTemplates = std::to_array<Template>({
      {"basic", "a hand-written kernel", Staging::kTwoChunks, false, settle_basic, make_basic_loop},
      {"norm", "Norm", Staging::kBaseTiles, true, settle_norm, for_any_job<make_norm_loop>},
      {"mdl", "MDL", Staging::kChunks, true, settle_mdl, for_any_job<make_mdl_loop>},
      {"catlass", "CATLASS", Staging::kPairedChunks, false, settle_catlass, for_any_job<make_catlass_loop>},
  });
  return kTemplates;
}

Names template_names() {
  Names names;
  for (const Template& kind : templates()) names.push_back(kind.name);
  names.push_back(kLibraryTemplate);
  return names;
}

}  // namespace cubesim
