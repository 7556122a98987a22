// The combine of a KV split: the parts' outputs, weighted by their maxima and sums. AIVs take groups of rows in turn.
#include "models/operators/attention/vector_unit.h"

namespace cubesim::attention {

void combine_parts(const Job& job, std::int64_t aiv, InstructionSink& sink) {
  const std::int64_t group = std::clamp<std::int64_t>(job.vector.piece / 2 / job.v_dim, 1, 8);
  const Bytes slot = in_ub_blocks(kFloat * group * std::max(job.v_dim, kStatisticsPerRow));
  const HeadRows outputs{job.tensors.parts, DType::kFp32, job.v_dim};
  const HeadRows statistics{job.tensors.part_statistics, DType::kFp32, kStatisticsPerRow};
  CoreResources resources;
  VectorUnit unit(job, sink, resources, {slot, 3}, {slot, 1});
  const auto reserve = [&](Bytes size) { return LocalSpan{Buffer::kUb, resources.reserve(Buffer::kUb, size), size}; };
  const LocalSpan all_sums = reserve(slot), all_numbers = reserve(kUbBlock * 3), blocks = reserve(kUbBlock * group);

  const auto combine = [&](const SplitTask& split, Extent rows) {
    const LocalSpan sum = part_of(all_sums, 0_B, kFloat * rows.size * job.v_dim);
    const auto number = [&](int index) { return part_of(all_numbers, kUbBlock * index, kFloat * rows.size); };
    const LocalSpan maximum = number(0), weight = number(1), total = number(2);
    const auto fetch = [&](const HeadRows& stored, std::int64_t part) {
      return unit.fetch(
          stored.region({(split.parts.begin + part) * job.rows + rows.begin, rows.size}, {0, stored.width}));
    };
    sink.emit(ScalarWork{job.per_piece});
    for (const LocalSpan& cleared : {sum, maximum, total}) unit.run("duplicate", cleared, {});
    for (std::int64_t part = 0; part < split.parts.size; ++part) {
      unit.run("max", maximum, maximum, fetch(statistics, part));
      unit.in().release();
    }
    for (std::int64_t part = 0; part < split.parts.size; ++part) {
      const LocalSpan own = fetch(statistics, part);
      const LocalSpan output = fetch(outputs, part);
      unit.run("sub", weight, own, maximum);
      unit.run("exp", weight, weight);
      unit.run("mul", weight, weight, own);
      unit.in().release();
      unit.run("add", total, total, weight);
      unit.run_by_rows("mul", output, weight, blocks);
      unit.run("add", sum, sum, output);
      unit.in().release();
    }
    unit.run_by_rows("div", sum, total, blocks);
    unit.store_result(split.whole, rows, {0, job.v_dim}, sum);
  };

  const std::int64_t aivs = std::ssize(job.tasks) * job.lanes;
  std::int64_t turn = 0;
  for (const SplitTask& split : job.splits) {
    for (std::int64_t next = 0; next * group < split.whole.rows(); ++next) {
      if (turn++ % aivs == aiv) combine(split, Extent{0, split.whole.rows()}.piece(next, group));
    }
  }
  unit.finish();
}

}  // namespace cubesim::attention
