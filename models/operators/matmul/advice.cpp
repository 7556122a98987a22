// The changes that are worth trying on a Matmul. The plan still has to accept each.
#include <utility>

#include "models/operators/matmul/operator.h"

namespace cubesim {
namespace {

void offer_changes(std::vector<Change>& changes, std::initializer_list<std::pair<bool, Change>> candidates) {
  changes = those_that_hold(candidates, std::move(changes));
}

void offer_template_changes(std::vector<Change>& changes, const Schedule& schedule) {
  const std::string name = schedule.template_name.value_or("");
  const bool matmul_api = name == "norm" || name == "mdl";
  const bool unit_flag = schedule.unit_flag.value_or(false);
  offer_changes(
      changes,
      {{name == "norm", {"Use the MDL template", {"schedule.template=mdl"}}},
       {name == "mdl", {"Use the Norm template", {"schedule.template=norm"}}},
       {matmul_api && !schedule.constant_tiling, {"Make the tiling constant", {"schedule.constant_tiling=true"}}},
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

std::vector<Change> MatmulOperator::changes_worth_trying(const Platform& /*chip*/) const {
  std::vector<Change> changes;
  offer_order_changes(changes, spec());
  offer_template_changes(changes, spec().schedule);
  offer_mode_changes(changes, spec().schedule);
  offer_changes(changes, {{spec().b.format == Format::kNd, {"Store B as NZ beforehand", {"matmul.b.format=nz"}}}});
  return changes;
}

}  // namespace cubesim
