// The fields that each released struct has in common with the simulator's.
#pragma once

#include <tuple>

#include "cubesim/cubesim.h"

namespace cubesim::released {

template <typename Released>
inline constexpr auto kFields = nullptr;

template <>
inline constexpr auto kFields<Mnk> = [](auto& v) { return std::tie(v.m, v.n, v.k); };
template <>
inline constexpr auto kFields<Operand> =
    [](auto& v) { return std::tie(v.dtype, v.format, v.transpose, v.bypasses_l2); };
template <>
inline constexpr auto kFields<Tiling> = [](auto& v) {
  return std::tie(v.cores, v.single_core, v.base, v.step_m, v.step_n, v.step_ka, v.step_kb, v.depth_a1, v.depth_b1,
                  v.db_l0a, v.db_l0b, v.db_l0c, v.iterate_order);
};
template <>
inline constexpr auto kFields<L2Tiling> = [](auto& v) { return std::tie(v.form, v.along_m, v.along_n); };
template <>
inline constexpr auto kFields<Swizzle> = [](auto& v) { return std::tie(v.offset, v.direction); };
template <>
inline constexpr auto kFields<Schedule> = [](auto& v) {
  return std::tie(v.template_name, v.mode, v.aiv_per_aic, v.ibshare, v.iterate, v.async, v.k_stagger, v.l2_tiling,
                  v.swizzle, v.unit_flag, v.constant_tiling, v.preload, v.epilogue);
};
template <>
inline constexpr auto kFields<MatmulSpec> =
    [](auto& v) { return std::tie(v.shape, v.batch, v.a, v.b, v.c, v.bias, v.tiling, v.schedule); };
template <>
inline constexpr auto kFields<CopySpec> = [](auto& v) {
  return std::tie(v.unit, v.cores, v.rows, v.cols, v.dtype, v.bypasses_l2, v.tile_rows, v.tile_cols, v.sharing,
                  v.repeats, v.column_groups);
};
template <>
inline constexpr auto kFields<KernelSpec> = [](auto& v) { return std::tie(v.text, v.start); };
template <>
inline constexpr auto kFields<InitialL2> = [](auto& v) { return std::tie(v.warm, v.tensors); };
template <>
inline constexpr auto kFields<Measured> =
    [](auto& v) { return std::tie(v.figures, v.source, v.confidence, v.group, v.note); };
template <>
inline constexpr auto kFields<SourceMap> = [](auto& v) { return std::tie(v.document, v.keys); };
template <>
inline constexpr auto kFields<Range> = [](auto& v) { return std::tie(v.low, v.high); };
template <>
inline constexpr auto kFields<ParameterSpec> = [](auto& v) { return std::tie(v.key, v.meaning, v.valid, v.whole); };
template <>
inline constexpr auto kFields<Parameter> =
    [](auto& v) { return std::tie(v.key, v.value, v.origin, v.source, v.fit_range); };
template <>
inline constexpr auto kFields<ProfilerPeaks> =
    [](auto& v) { return std::tie(v.gm_to_l1, v.l0c_to_gm, v.gm_to_ub, v.ub_to_gm); };
template <>
inline constexpr auto kFields<Contradiction> = [](auto& v) { return std::tie(v.key, v.problem, v.remedy); };
template <>
inline constexpr auto kFields<CoreId> = [](auto& v) { return std::tie(v.kind, v.index, v.group, v.lane); };
template <>
inline constexpr auto kFields<GmRegion> =
    [](auto& v) { return std::tie(v.tensor, v.rows, v.offset, v.row_bytes, v.stride); };
template <>
inline constexpr auto kFields<LocalSpan> = [](auto& v) { return std::tie(v.buffer, v.offset, v.size); };
template <>
inline constexpr auto kFields<ScalarWork> = [](auto& v) { return std::tie(v.cycles, v.purpose); };
template <>
inline constexpr auto kFields<CopyIn> = [](auto& v) { return std::tie(v.source, v.target, v.nd_to_nz); };
template <>
inline constexpr auto kFields<CopyOut> = [](auto& v) { return std::tie(v.source, v.target, v.atomic_add); };
template <>
inline constexpr auto kFields<LoadData> = [](auto& v) { return std::tie(v.source, v.target); };
template <>
inline constexpr auto kFields<Mmad> = [](auto& v) {
  return std::tie(v.m, v.n, v.k, v.dtype, v.unit_flag, v.accumulate, v.a_offset, v.b_offset, v.c_offset, v.bias_offset);
};
template <>
inline constexpr auto kFields<Fixpipe> =
    [](auto& v) { return std::tie(v.source, v.target, v.unit_flag, v.atomic_add); };
template <>
inline constexpr auto kFields<FixpipeToUb> = [](auto& v) { return std::tie(v.source, v.target, v.unit_flag); };
template <>
inline constexpr auto kFields<VectorOp> =
    [](auto& v) { return std::tie(v.function, v.dtype, v.target, v.source, v.second_source); };
template <>
inline constexpr auto kFields<SetFlag> = [](auto& v) { return std::tie(v.from, v.to, v.id); };
template <>
inline constexpr auto kFields<WaitFlag> = [](auto& v) { return std::tie(v.from, v.to, v.id); };
template <>
inline constexpr auto kFields<PipeBarrier> = [](auto& v) { return std::tie(v.pipe); };
template <>
inline constexpr auto kFields<CrossCoreSet> = [](auto& v) { return std::tie(v.pipe, v.id, v.scope); };
template <>
inline constexpr auto kFields<CrossCoreWait> = [](auto& v) { return std::tie(v.id); };
template <>
inline constexpr auto kFields<PostMessage> = [](auto& v) { return std::tie(v.slot, v.quit); };
template <>
inline constexpr auto kFields<ReceiveMessage> = [](auto& v) { return std::tie(v.slot, v.lane); };
template <>
inline constexpr auto kFields<Tensor> =
    [](auto& v) { return std::tie(v.name, v.rows, v.cols, v.dtype, v.bypasses_l2, v.starts_in_l2); };
template <>
inline constexpr auto kFields<CoreProgram> = [](auto& v) { return std::tie(v.core, v.program); };
template <>
inline constexpr auto kFields<Workload> =
    [](auto& v) { return std::tie(v.tensors, v.programs, v.warm_l2, v.estimated_instructions); };
template <>
inline constexpr auto kFields<L2Counts> = [](auto& v) {
  return std::tie(v.read_hits, v.read_misses, v.read_bypasses, v.write_hits, v.write_misses, v.write_bypasses);
};
template <>
inline constexpr auto kFields<CoreCounters> = [](auto& v) {
  return std::tie(v.core, v.start, v.end, v.busy, v.instructions, v.gm_read, v.gm_written, v.fixpipe_written, v.l1_read,
                  v.cube_work, v.l2, v.conflict_stall, v.conflict_stall_by_tensor, v.messages_posted, v.message_wait);
};
template <>
inline constexpr auto kFields<RunCounters> = [](auto& v) {
  return std::tie(v.task_duration, v.cores, v.hbm_read, v.hbm_written, v.instructions, v.critical_path);
};
template <>
inline constexpr auto kFields<Figure> = [](auto& v) { return std::tie(v.key, v.value, v.whole); };
template <>
inline constexpr auto kFields<Summary> = [](auto& v) { return std::tie(v.figures, v.bound); };
template <>
inline constexpr auto kFields<Plan> = [](auto& v) { return std::tie(v.scenario, v.workload, v.warnings); };
template <>
inline constexpr auto kFields<Result> =
    [](auto& v) { return std::tie(v.scenario, v.tensors, v.counters, v.summary, v.warnings); };

// How many values an enumeration had, for those that grow.
template <typename Released>
inline constexpr int kValues = 256;
template <>
inline constexpr int kValues<DType> = 8;
template <>
inline constexpr int kValues<VectorFunction> = 9;

}  // namespace cubesim::released
