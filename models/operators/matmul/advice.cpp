// The changes that are worth trying on a Matmul. The plan still has to accept each.
#include <fmt/format.h>

#include <utility>

#include "models/operators/matmul/library/library.h"
#include "models/operators/matmul/operator.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

void offer_changes(std::vector<Change>& changes, std::initializer_list<std::pair<bool, Change>> candidates) {
  changes = those_that_hold(candidates, std::move(changes));
}

// The keys that suit one template seldom suit another, so they are chosen anew.
void offer_other_templates(std::vector<Change>& changes, const Schedule& schedule) {
  for (const Template& kind : templates()) {
    const bool is_other = kind.name != schedule.template_name && (kind.is_library || schedule.mode == Mode::kCubeOnly);
    if (!is_other || kind.name == "library") continue;
    Change change{fmt::format("Use the {} template", kind.name), {fmt::format("schedule.template={}", kind.name)}};
    changes.push_back(change);
    change.meaning += " with its own buffering";
    for (const char* key :
         {"step_m", "step_n", "step_ka", "step_kb", "depth_a1", "depth_b1", "db_l0a", "db_l0b", "db_l0c"})
      change.settings.push_back(fmt::format("tiling.{}=null", key));
    change.settings.insert(change.settings.end(), {"schedule.swizzle=null", "schedule.preload=null"});
    if (kind.staging == Staging::kPairedChunks) change.settings.emplace_back("tiling.single_core=null");
    changes.push_back(change);
  }
}

void offer_tiling_changes(std::vector<Change>& changes, const MatmulSpec& matmul, const Chip& chip) {
  const Tiling& tiling = matmul.tiling;
  const auto cores = [](const char* meaning, std::int64_t count) {
    return Change{fmt::format("{} {} cores", meaning, count),
                  {fmt::format("tiling.cores={}", count), "tiling.single_core=null"}};
  };
  const std::int64_t used = tiling.cores.value_or(chip.aics);
  offer_changes(changes,
                {{tiling.db_l0a == 1 || tiling.db_l0b == 1,
                  {"Double-buffer L0A and L0B", {"tiling.db_l0a=2", "tiling.db_l0b=2"}}},
                 {tiling.db_l0c == 1 && matmul.schedule.unit_flag == false, {"Double-buffer L0C", {"tiling.db_l0c=2"}}},
                 {true,
                  {"Fill L1 with double buffers",
                   {"tiling.step_ka=null", "tiling.step_kb=null", "tiling.depth_a1=null", "tiling.depth_b1=null"}}},
                 {used < chip.aics, cores("Use all", chip.aics)},
                 {used > 3, cores("Use only", used / 2)},
                 {true, {"Let cubesim choose the tiling", {"tiling=null"}}}});
}

// Rows are best whole lines apart, but not a large power of two of them.
void offer_pitch(std::vector<Change>& changes, const std::string& key, const char* title, const Operand& operand,
                 std::int64_t row) {
  constexpr std::int64_t kLinesOfAnUnluckyPitch = 8;
  const std::int64_t line = width_of(operand.dtype).count_in(512_B);
  std::int64_t lines = ceil_div(row, line);
  if (lines % kLinesOfAnUnluckyPitch == 0) ++lines;
  offer_changes(changes,
                {{operand.format == Format::kNd && 2 * row > line && lines * line != operand.pitch.value_or(row),
                  {fmt::format("Pad the rows of {} to {}", title, lines * line),
                   {fmt::format("{}.pitch={}", key, lines * line)}}}});
}

void offer_layout_changes(std::vector<Change>& changes, const MatmulSpec& matmul) {
  const auto [m, n, k] = matmul.shape;
  offer_changes(changes, {{matmul.b.format == Format::kNd,
                           {"Store B as NZ beforehand", {matmul.key("b.format=nz"), matmul.key("b.pitch=null")}}}});
  offer_pitch(changes, matmul.key("a"), "A", matmul.a, matmul.a.transpose ? m : k);
  offer_pitch(changes, matmul.key("b"), "B", matmul.b, matmul.b.transpose ? k : n);
  offer_pitch(changes, matmul.key("c"), "C", matmul.c, n);
}

void offer_template_changes(std::vector<Change>& changes, const Schedule& schedule) {
  const std::string name = schedule.template_name.value_or("");
  const bool matmul_api = name == "norm" || name == "mdl";
  const bool unit_flag = schedule.unit_flag.value_or(false);
  offer_changes(
      changes,
      {{matmul_api && !schedule.constant_tiling, {"Make the tiling constant", {"schedule.constant_tiling=true"}}},
       {!unit_flag, {"Overlap Mmad and Fixpipe", {"schedule.unit_flag=true"}}},
       {name == "mdl" && schedule.preload != Preload::kM, {"Preload along M", {"schedule.preload=m"}}},
       {name == "mdl" && schedule.preload != Preload::kN, {"Preload along N", {"schedule.preload=n"}}},
       {!matmul_api && schedule.preload == Preload::kOff, {"Preload the next block", {"schedule.preload=true"}}},
       {schedule.preload != Preload::kOff, {"Do not preload", {"schedule.preload=false"}}}});
}

void offer_order_changes(std::vector<Change>& changes, const MatmulSpec& matmul) {
  const Schedule& schedule = matmul.schedule;
  const bool catlass = schedule.template_name == "catlass";
  const bool l2_tiled = schedule.l2_tiling.form != L2Tiling::Form::kOff;
  const bool along_m = matmul.tiling.iterate_order == Axis::kM;
  offer_changes(changes, {{!schedule.k_stagger, {"Stagger the K axis", {"schedule.k_stagger=true"}}},
                          {schedule.k_stagger, {"Do not stagger the K axis", {"schedule.k_stagger=false"}}},
                          {!schedule.swizzle && schedule.l2_tiling.form != L2Tiling::Form::kOptimizer,
                           {"Tile for L2", {"schedule.l2_tiling=true"}}},
                          {l2_tiled, {"Do not tile for L2", {"schedule.l2_tiling=false"}}},
                          {!catlass && along_m, {"Advance along N first", {"tiling.iterate_order=n"}}},
                          {!catlass && !along_m, {"Advance along M first", {"tiling.iterate_order=m"}}},
                          {catlass && !l2_tiled && schedule.swizzle != Swizzle{3, 0},
                           {"Swizzle in bands of rows", {"schedule.swizzle={offset: 3, direction: 0}"}}},
                          {catlass && !l2_tiled && schedule.swizzle != Swizzle{3, 1},
                           {"Swizzle in bands of columns", {"schedule.swizzle={offset: 3, direction: 1}"}}}});
}

void offer_mode_changes(std::vector<Change>& changes, const Schedule& schedule) {
  if (schedule.mode != Mode::kKfc) return;
  Change dual_master{"Use dual-master (never measured)", {"schedule.mode=dual_master"}};
  if (schedule.aiv_per_aic > 1 && schedule.ibshare != IbShare::kAb)
    dual_master.settings.emplace_back("schedule.ibshare=ab");
  offer_changes(changes,
                {{true, {"Run without messages", {"schedule.mode=cube_only"}}},
                 {true, dual_master},
                 {!schedule.async, {"Call asynchronously", {"schedule.async=true"}}},
                 {schedule.iterate == Iterate::kTile, {"Call IterateAll", {"schedule.iterate=all"}}},
                 {schedule.ibshare != IbShare::kA, {"Share A between the AIVs", {"schedule.ibshare=a"}}},
                 {schedule.ibshare != IbShare::kB, {"Share B between the AIVs", {"schedule.ibshare=b"}}},
                 {schedule.ibshare != IbShare::kAb, {"Share A and B between the AIVs", {"schedule.ibshare=ab"}}}});
}

}  // namespace

std::vector<Change> MatmulOperator::changes_worth_trying(const Platform& chip) const {
  if (runs_library(spec())) {
    std::vector<Change> changes = changes_from_library();
    offer_layout_changes(changes, spec());
    return changes;
  }
  std::vector<Change> changes;
  offer_order_changes(changes, spec());
  offer_template_changes(changes, spec().schedule);
  offer_mode_changes(changes, spec().schedule);
  offer_other_templates(changes, spec().schedule);
  offer_tiling_changes(changes, spec(), chip);
  offer_layout_changes(changes, spec());
  return changes;
}

}  // namespace cubesim
