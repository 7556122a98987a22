// An AIV's part of attention, on its share of each task's rows: the online softmax, and some blocks later the
// rescaling.
#include "models/operators/attention/vector_unit.h"

namespace cubesim::attention {
namespace {

enum class RowStatistic : std::uint8_t { kMaximum, kSum, kFactor };

class VectorProgram {
 public:
  VectorProgram(const Job& job, std::int64_t core, std::int64_t lane, InstructionSink& sink)
      : job_(job), core_(core), lane_(lane), sink_(sink) {}

  void run() {
    sink_.emit(ScalarWork{job_.start_up, ScalarPurpose::kStartUp});
    if (job_.terms > 1) split_queries();
    job_.walk(
        core_, [&](const KeyBlock& block) { softmax(block); }, [&](const KeyBlock& block) { rescale(block); });
    unit_.finish();
    mask_.finish();
  }

 private:
  LocalSpan reserve(Bytes size) { return {Buffer::kUb, resources_.reserve(Buffer::kUb, size), size}; }

  [[nodiscard]] Extent own_rows(const Task& task) const {
    return Extent{0, task.rows()}.piece(lane_, job_.share_of(task.rows()));
  }

  template <typename Work>
  void for_pieces(Extent all, std::int64_t length, Work work) {
    for (std::int64_t piece = 0; piece * length < all.size; ++piece) {
      sink_.emit(ScalarWork{job_.per_piece});
      work(all.piece(piece, length));
    }
  }

  [[nodiscard]] LocalSpan statistic(RowStatistic which, std::int64_t block, const Task& task, Extent rows) const {
    const Bytes slot = ub_.statistic * (block % (job_.stages + 1) * 3 + static_cast<int>(which));
    return part_of(statistics_, slot + kFloat * (rows.begin - own_rows(task).begin), kFloat * rows.size);
  }

  [[nodiscard]] Extent in_workspace(const KeyBlock& block, Extent rows) const {
    return {job_.slot_row(core_, block) + rows.begin * job_.terms, rows.size * job_.terms};
  }

  // Each further term holds what the rounding of those before has left.
  LocalSpan narrowed(const LocalSpan& values) {
    const Bytes term = size_of(job_.kv_dtype) * (values.size.count / kFloat.count);
    const LocalSpan slot = unit_.out().claim(term * job_.terms);
    unit_.run("cast", part_of(slot, 0_B, term), values);
    for (std::int64_t next = 1; next < job_.terms; ++next) {
      const LocalSpan rest = part_of(scratch_, 0_B, values.size);
      unit_.run("cast", rest, part_of(slot, term * (next - 1), term));
      unit_.run("sub", rest, values, rest);
      unit_.run("muls", rest, rest);
      unit_.run("cast", part_of(slot, term * next, term), rest);
    }
    return slot;
  }

  LocalSpan fetch_sums(const GmRegion& source) {
    const LocalSpan slot = unit_.fetch(source);
    const LocalSpan sums = part_of(slot, 0_B, slot.size / job_.terms);
    if (job_.kv_dtype == DType::kInt8) unit_.run("cast", slot, slot);
    for (std::int64_t term = 1; term < job_.terms; ++term)
      unit_.run("mul_add_dst", sums, sums, part_of(slot, sums.size * term, sums.size));
    return sums;
  }

  void split_queries() {
    const HeadRows terms{job_.tensors.q_terms, job_.kv_dtype, job_.qk_dim()};
    for (const Task& task : job_.tasks[core_]) {
      for_pieces(own_rows(task), ub_.piece / (terms.width * job_.terms), [&](Extent rows) {
        const LocalSpan wide = unit_.in().claim(kFloat * rows.size * terms.width);
        const LocalSpan stored = part_of(wide, wide.size, wide.size / 2);
        for_whole_queries(job_, task, rows, stored, [&](const GmRegion& source, const LocalSpan& target) {
          sink_.emit(CopyIn{source, target});
        });
        unit_.in().publish();
        unit_.run("cast", wide, stored);
        const LocalSpan slot = narrowed(wide);
        unit_.in().release();
        unit_.store(
            slot, terms.region({(task.first_row + rows.begin) * job_.terms, rows.size * job_.terms}, {0, terms.width}));
      });
    }
    sink_.emit(CrossCoreSet{Pipe::kMte3, kQueriesSplit});
  }

  // With registers, each row is folded to one and then reduced. Without, blocks of 32 B are reduced until one number is
  // left.
  void reduce_rows(bool sums, const LocalSpan& result, LocalSpan values) {
    const std::int64_t rows = result.size.count / kFloat.count;
    std::int64_t length = values.size.count / result.size.count;
    if (job_.has_registers) {
      if (const std::int64_t folds = ceil_div((kFloat * length).count, kRepeatBytes.count) - 1; folds > 0) {
        const LocalSpan folded = part_of(scratch_, 0_B, kRepeatBytes * rows);
        unit_.run(sums ? Call("add") : Call("max"), folded, values, values, rows * folds);
        values = folded;
      }
      return unit_.run(sums ? Call("whole_reduce_sum") : Call("whole_reduce_max"), result, values, {}, rows);
    }
    do {
      length = ceil_div(length, c0_of(DType::kFp32));
      const LocalSpan shorter = length == 1 ? result : part_of(scratch_, 0_B, result.size * length);
      unit_.run(sums ? Call("block_reduce_sum") : Call("block_reduce_max"), shorter, values);
      values = shorter;
    } while (length > 1);
  }

  void apply_mask(const KeyBlock& block, Extent rows, const LocalSpan& scores) {
    const Task& task = *block.task;
    const std::int64_t tokens = std::min(rows.size, task.tokens.size);
    const std::int64_t first_token =
        task.keys - task.tokens.size - task.diagonal + (task.heads.size == 1 ? rows.begin : 0);
    const HeadRows stored{job_.tensors.mask, DType::kInt8, kMaskPitch};
    const LocalSpan mask = mask_.claim(Bytes{tokens * block.keys.size});
    sink_.emit(CopyIn{stored.region({std::max<std::int64_t>(0, first_token), tokens},
                                    {block.keys.begin - task.diagonal, block.keys.size}),
                      mask});
    mask_.publish();
    if (job_.has_registers) {
      unit_.run("select", scores, scores, mask);
      return mask_.release();
    }
    const LocalSpan wide = part_of(scratch_, 0_B, scores.size);
    unit_.run("cast", wide, mask);
    mask_.release();
    unit_.run("muls", wide, wide);
    unit_.run("add", scores, scores, wide);
  }

  void send_weights(const KeyBlock& block, Extent rows, const LocalSpan& weights) {
    const LocalSpan slot = narrowed(weights);
    if (!job_.on_chip) {
      const HeadRows workspace{job_.tensors.weights, job_.kv_dtype, job_.block_keys};
      return unit_.store(slot, workspace.region(in_workspace(block, rows), {0, block.keys.size}));
    }
    unit_.run("or", slot, slot, slot);  // A cast fills every other place of a register, so two are merged.
    unit_.out().publish();
    const Bytes row = slot.size / job_.share_of(block.task->rows());
    const Bytes l1_slot = job_.cube.weights.slot * (block.number % job_.stages);
    sink_.emit(CopyToL1{slot, {Buffer::kL1, l1_slot + row * rows.begin, row * rows.size}});
    unit_.out().release();
  }

  void softmax_piece(const KeyBlock& block, Extent rows, Extent rows_in_ub, const LocalSpan& scores) {
    const auto now = [&](RowStatistic which) { return statistic(which, block.number, *block.task, rows_in_ub); };
    const auto before = [&](RowStatistic which) { return statistic(which, block.number - 1, *block.task, rows_in_ub); };
    unit_.run("muls", scores, scores);
    if (block.is_masked()) apply_mask(block, rows, scores);
    reduce_rows(false, now(RowStatistic::kMaximum), scores);
    if (!block.is_first) {
      unit_.run("max", now(RowStatistic::kMaximum), now(RowStatistic::kMaximum), before(RowStatistic::kMaximum));
      unit_.run("sub", now(RowStatistic::kFactor), before(RowStatistic::kMaximum), now(RowStatistic::kMaximum));
      unit_.run("exp", now(RowStatistic::kFactor), now(RowStatistic::kFactor));
    }
    unit_.run_by_rows(job_.has_registers ? Call("exp_sub") : Call("sub"), scores, now(RowStatistic::kMaximum), blocks_);
    if (!job_.has_registers) unit_.run("exp", scores, scores);
    send_weights(block, rows, scores);
    reduce_rows(true, now(RowStatistic::kSum), scores);
    if (block.is_first) return;
    const LocalSpan carried = part_of(blocks_, 0_B, now(RowStatistic::kSum).size);
    unit_.run("mul", carried, before(RowStatistic::kSum), now(RowStatistic::kFactor));
    unit_.run("add", now(RowStatistic::kSum), now(RowStatistic::kSum), carried);
  }

  // Fixpipe gives each AIV as many rows, and the last may have fewer that count.
  [[nodiscard]] LocalSpan landed(const LocalSpan& slots, const RingSize& ring, const KeyBlock& block,
                                 Extent columns) const {
    const Bytes column = kFloat * job_.share_of(block.task->rows());
    return part_of(slots, ring.slot * (block.number % ring.slots) + column * columns.begin, column * columns.size);
  }

  void softmax(const KeyBlock& block) {
    if (block.is_first) sink_.emit(ScalarWork{job_.per_task});
    sink_.emit(CrossCoreWait{kScoresReady});
    const Extent own = own_rows(*block.task);
    const Extent keys{0, block.keys.size};
    if (job_.on_chip) {
      for_pieces(own, kMostRows, [&](Extent rows) {
        softmax_piece(block, rows, {rows.begin, job_.share_of(block.task->rows())},
                      landed(scores_, ub_.scores, block, keys));
      });
      sink_.emit(CrossCoreSet{Pipe::kVector, kScoresFree});
    } else {
      const HeadRows workspace{job_.tensors.scores, DType::kFp32, job_.block_keys};
      for_pieces(own, ub_.piece / (keys.size * job_.terms), [&](Extent rows) {
        softmax_piece(block, rows, rows, fetch_sums(workspace.region(in_workspace(block, rows), keys)));
        unit_.in().release();
      });
    }
    sink_.emit(CrossCoreSet{Pipe::kMte3, kWeightsReady});
  }

  // `running` is its place in UB, if it has one.
  void rescale_piece(const KeyBlock& block, Extent rows, Extent columns, const LocalSpan& output, LocalSpan running) {
    const Task& task = *block.task;
    const Extent rows_in_ub{rows.begin, output.size.count / kFloat.count / columns.size};
    const bool in_gm = ub_.running == 0_B;
    const std::int64_t first_row =
        (core_ * job_.lanes + lane_) * job_.share_of(job_.rows) + rows.begin - own_rows(task).begin;
    const GmRegion kept =
        HeadRows{job_.tensors.running, DType::kFp32, job_.v_dim}.region({first_row, rows.size}, columns);
    if (!block.is_first) {
      if (in_gm) running = unit_.fetch(kept);
      unit_.run_by_rows("mul", running, statistic(RowStatistic::kFactor, block.number, task, rows_in_ub), blocks_);
    }
    if (!block.is_last) {
      const LocalSpan target = in_gm ? unit_.out().claim(output.size) : running;
      block.is_first ? unit_.run("copy", target, output) : unit_.run("add", target, output, running);
      if (in_gm) unit_.store(target, kept);
      return;
    }
    if (!block.is_first) unit_.run("add", output, output, running);
    unit_.run_by_rows("div", output, statistic(RowStatistic::kSum, block.number, task, rows_in_ub), blocks_);
    if (task.part < 0) return unit_.store_result(task, rows, columns, output);
    // A part stays fp32, so it may need several slots.
    const std::int64_t most_rows = ub_.out.slot.count / (kFloat * columns.size).count;
    for (std::int64_t next = 0; next * most_rows < rows.size; ++next) {
      const Extent some = rows.piece(next, most_rows);
      unit_.store_copy(
          part_of(output, kFloat * columns.size * (some.begin - rows.begin), kFloat * columns.size * some.size),
          HeadRows{job_.tensors.parts, DType::kFp32, job_.v_dim}.region({task.part * job_.rows + some.begin, some.size},
                                                                        columns));
    }
  }

  void rescale_through_gm(const KeyBlock& block, Extent own) {
    const bool in_gm = ub_.running == 0_B && own.size > 0;
    const HeadRows workspace{job_.tensors.outputs, DType::kFp32, job_.v_dim};
    const Extent columns{0, job_.v_dim};
    const Bytes row = kFloat * job_.v_dim;
    if (in_gm && !block.is_first) sink_.emit(WaitFlag{Pipe::kMte3, Pipe::kMte2});
    for_pieces(own, std::min(ub_.in.slot / job_.terms, in_gm ? ub_.out.slot : ub_.in.slot).count / row.count,
               [&](Extent rows) {
                 const LocalSpan output = fetch_sums(workspace.region(in_workspace(block, rows), columns));
                 rescale_piece(block, rows, columns, output,
                               part_of(running_, row * (rows.begin - own.begin), output.size));
                 unit_.in().release();
                 if (in_gm && !block.is_first) unit_.in().release();
               });
    if (in_gm && !block.is_last) sink_.emit(SetFlag{Pipe::kMte3, Pipe::kMte2});
  }

  void store_statistics(const KeyBlock& block, Extent own) {
    const HeadRows workspace{job_.tensors.part_statistics, DType::kFp32, kStatisticsPerRow};
    for_pieces(own, ub_.out.slot.count / (kFloat * kStatisticsPerRow).count, [&](Extent rows) {
      const LocalSpan slot = unit_.out().claim(kFloat * kStatisticsPerRow * rows.size);
      for (const RowStatistic which : {RowStatistic::kMaximum, RowStatistic::kSum})
        unit_.run("brcb", part_of(slot, slot.size / 2 * static_cast<int>(which), slot.size / 2),
                  statistic(which, block.number, *block.task, rows));
      unit_.store(slot,
                  workspace.region({block.task->part * job_.rows + rows.begin, rows.size}, {0, kStatisticsPerRow}));
    });
  }

  void rescale(const KeyBlock& block) {
    sink_.emit(CrossCoreWait{kOutputReady});
    const Extent own = own_rows(*block.task);
    if (job_.on_chip) {
      for_pieces({0, own.size > 0 ? job_.v_dim : 0}, job_.v_tile(), [&](Extent columns) {
        const LocalSpan output = landed(outputs_, ub_.outputs, block, columns);
        rescale_piece(block, own, columns, output, landed(running_, {ub_.running}, block, columns));
      });
      sink_.emit(CrossCoreSet{Pipe::kVector, kOutputFree});
    } else {
      rescale_through_gm(block, own);
    }
    if (block.is_last && block.task->part >= 0) store_statistics(block, own);
  }

  const Job& job_;
  std::int64_t core_, lane_;
  InstructionSink& sink_;
  const VectorBuffers& ub_ = job_.vector;
  CoreResources resources_;
  // Fixpipe counts on these two being first.
  LocalSpan scores_ = reserve(ub_.scores.total()), outputs_ = reserve(ub_.outputs.total());
  VectorUnit unit_{job_, sink_, resources_, ub_.in, ub_.out};
  BufferRing mask_{sink_, resources_, Buffer::kUb, ub_.mask, Pipe::kMte2, Pipe::kVector};
  LocalSpan scratch_ = reserve(ub_.scratch), running_ = reserve(ub_.running);
  LocalSpan statistics_ = reserve(ub_.statistic * 3 * (job_.stages + 1));
  LocalSpan blocks_ = reserve(ub_.statistic * c0_of(DType::kFp32));
};

}  // namespace

void run_vector(const Job& job, std::int64_t core, std::int64_t lane, InstructionSink& sink) {
  VectorProgram(job, core, lane, sink).run();
  if (job.splits.empty()) return;
  sync_all_aivs(sink);
  combine_parts(job, core * job.lanes + lane, sink);
}

}  // namespace cubesim::attention
