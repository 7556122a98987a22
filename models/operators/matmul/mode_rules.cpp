#include <fmt/format.h>

#include "models/blocks/capacity.h"
#include "models/blocks/tiling/check.h"
#include "models/blocks/vector_stage.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

void drop_inert_mixed_toggles(Schedule& schedule, Findings& findings) {
  const bool is_alone = schedule.mode == Mode::kCubeOnly;
  if (schedule.ibshare != IbShare::kNone && (is_alone || schedule.aiv_per_aic == 1)) {
    findings.inert("schedule.ibshare", is_alone ? "in cube_only mode no AIV calls Matmul, so none can share an input"
                                                : "with one AIV per AIC there is no other to share an input with");
    schedule.ibshare = IbShare::kNone;
  }
  if (!is_alone) return;
  if (schedule.async) findings.inert("schedule.async", "in cube_only mode no AIV waits for a result");
  if (schedule.iterate == Iterate::kTile)
    findings.inert("schedule.iterate", "in cube_only mode IterateAll is itself a loop of Iterate and GetTensorC");
  schedule.async = false;
  schedule.iterate = Iterate::kAll;
}

void settle_message_buffer(MatmulJob& job, Findings& findings) {
  Schedule& schedule = job.schedule;
  if (!schedule.message_buffer) return;
  if (!job.has_message_buffer)
    findings.refuse("schedule.message_buffer", "this chip has no SSBuffer, so messages go through GM", "Turn it off");
  schedule.message_buffer = schedule.mode != Mode::kCubeOnly && schedule.aiv_per_aic == 2;
  if (!schedule.message_buffer)
    findings.inert("schedule.message_buffer", "it serves kfc and dual_master, with two AIVs per AIC");
}

void check_dual_master(const Schedule& schedule, Findings& findings) {
  if (schedule.template_name != "norm") {
    findings.refuse("schedule.mode", "dual-master works only with the Norm template, not " + *schedule.template_name,
                    "Set template: norm");
  }
  if (schedule.aiv_per_aic == 2 && schedule.ibshare != IbShare::kAb) {
    findings.refuse("schedule.mode", "dual-master with two AIVs per AIC needs IBShare on both A and B",
                    "Set ibshare: ab, or aiv_per_aic: 1");
  }
  if (schedule.iterate == Iterate::kTile) {
    findings.refuse("schedule.iterate", "dual-master takes results only by IterateAll, not by Iterate and GetTensorC",
                    "Set iterate: all");
  }
  findings.warn("The time of dual_master is a prediction with no published measurement behind it.");
}

void check_ibshare(const MatmulJob& job, const Findings& findings) {
  const Schedule& schedule = job.schedule;
  if (schedule.ibshare == IbShare::kNone) return;
  if (schedule.ibshare != IbShare::kAb && schedule.template_name != "norm") {
    findings.refuse("schedule.ibshare",
                    "IBShare of one input is a variant of Norm, and does not work with " + *schedule.template_name,
                    "Set template: norm");
  }
  if (schedule.ibshare == IbShare::kAb && schedule.iterate == Iterate::kTile && !job.has_message_buffer) {
    findings.refuse("schedule.iterate", "with IBShare on both A and B, this chip takes results only by IterateAll",
                    "Set iterate: all");
  }
}

}  // namespace

void settle_mode(MatmulJob& job, const Chip& chip, Findings& findings) {
  Schedule& schedule = job.schedule;
  drop_inert_mixed_toggles(schedule, findings);
  settle_message_buffer(job, findings);
  if (schedule.library_kernel)
    findings.inert("schedule.library_kernel", "it only reports what the library template chose");
  const bool needs_norm = schedule.mode == Mode::kDualMaster || schedule.ibshare != IbShare::kNone;
  schedule.template_name = schedule.template_name.value_or(needs_norm ? "norm" : "mdl");
  const auto kind = std::ranges::find(templates(), *schedule.template_name, &Template::name);
  if (kind == templates().end()) {
    findings.refuse("schedule.template", "there is no template " + in_quotes(*schedule.template_name),
                    spelling_remedy(*schedule.template_name, template_names()));
  }
  job.kind = &*kind;
  job.epilogue = schedule.epilogue;
  job.uses_workspace = schedule.iterate == Iterate::kTile && schedule.async;

  if (schedule.mode == Mode::kDualMaster) check_dual_master(schedule, findings);
  if (schedule.mode == Mode::kKfc && !job.kind->is_library) {
    findings.refuse("schedule.mode",
                    "KFC serves calls of the Matmul API, which " + *schedule.template_name + " does not use",
                    "Set template: norm or mdl, or mode: cube_only");
  }
  check_ibshare(job, findings);

  const bool uses_aivs = schedule.mode != Mode::kCubeOnly || schedule.epilogue != Epilogue::kNone;
  job.lanes = uses_aivs ? static_cast<int>(schedule.aiv_per_aic) : 0;
  if (job.lanes * chip.aics > chip.aivs)
    findings.refuse("schedule.aiv_per_aic", "this chip has one AIV for each AIC", "Set aiv_per_aic: 1");
}

void settle_vector_path(MatmulJob& job, const Chip& chip, Findings& findings) {
  const Schedule& schedule = job.schedule;
  if (schedule.epilogue == Epilogue::kNone && !job.uses_workspace) return;
  if (schedule.epilogue != Epilogue::kNone && job.splits_k()) {
    findings.refuse("schedule.epilogue", "with split-K no core ever holds a finished tile to work on",
                    fmt::format("Set the k of tiling.single_core to {}, or drop the epilogue", job.problem.shape.k));
  }
  const DType dtype = job.problem.c.dtype;
  const bool is_activation = schedule.epilogue == Epilogue::kGelu || schedule.epilogue == Epilogue::kLeakyRelu;
  if (is_activation && (dtype == DType::kInt32 || size_of(dtype) == 1_B)) {
    findings.refuse("schedule.epilogue", fmt::format("the Vector unit has no activations for {}", name_of(dtype)),
                    "Set matmul.c.dtype to fp32, fp16 or bf16");
  }
  const Bytes ub = chip.buffer_size[Buffer::kUb];
  if (chip.can_move(Buffer::kL0C, Buffer::kUb) && schedule.mode == Mode::kCubeOnly) {
    job.vector_path = VectorPath::kDirect;
    if (least_ub_needed(job, VectorPath::kDirect) <= ub) return;
    findings.warn(fmt::format("Tiles reach the AIVs through GM: the direct path needs {} of UB, which holds {}.",
                              exact_size_text(least_ub_needed(job, VectorPath::kDirect)), exact_size_text(ub)));
  }
  job.vector_path = VectorPath::kThroughGm;
  if (const Bytes needed = least_ub_needed(job, VectorPath::kThroughGm); needed > ub) {
    findings.refuse(
        "tiling.base",
        fmt::format("one row of a tile needs {} of UB, which holds {}", exact_size_text(needed), exact_size_text(ub)),
        "Use a smaller n");
  }
}

}  // namespace cubesim
