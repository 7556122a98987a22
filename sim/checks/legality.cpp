// The rules that one instruction can break on its own.
#include <fmt/format.h>

#include "models/isa/calls.h"
#include "sim/checks/effects.h"

namespace cubesim::checks {
namespace {

using Problem = std::optional<std::string>;

constexpr Cycles kLongestScalarWork{1e12};

Problem unless(bool rule_holds, std::string_view problem) { return rule_holds ? Problem{} : Problem{problem}; }

class Legality {
 public:
  Legality(const Chip& chip, CoreKind kind) : chip_(chip), on_aic_(kind == CoreKind::kAic) {}

  Problem operator()(const ScalarWork& work) const {
    return unless(work.cycles.count >= 0 && work.cycles <= kLongestScalarWork, "must take from 0 to 10^12 cycles");
  }
  Problem operator()(const CopyIn& copy) const { return staged(copy.target); }
  Problem operator()(const CopyOut& copy) const { return staged(copy.source); }
  Problem operator()(const LoadData& load) const {
    const Buffer to = load.target.buffer;
    const bool has_path = to == Buffer::kL0A || to == Buffer::kL0B || to == Buffer::kBiasTable;
    return unless(on_aic_ && load.source.buffer == Buffer::kL1 && has_path,
                  "moves from L1 to L0A, L0B or BT of an AIC");
  }
  Problem operator()(const Mmad& mmad) const {
    if (!on_aic_) return "runs only on an AIC";
    if (std::min({mmad.m, mmad.n, mmad.k}) < 1 || std::max({mmad.m, mmad.n, mmad.k}) > kLargestMmadSide) {
      return fmt::format("needs m, n and k from 1 to {}", kLargestMmadSide);
    }
    if (chip_.cube_k_per_cycle[mmad.dtype] > 0) return {};
    return fmt::format("cannot multiply {} on {}", name_of(mmad.dtype), chip_.name);
  }
  Problem operator()(const Fixpipe& fixpipe) const { return drained(fixpipe.source, fixpipe.scale); }
  Problem operator()(const FixpipeToUb& fixpipe) const {
    if (fixpipe.target.buffer != Buffer::kUb) return "writes to GM, UB or L1";
    if (!chip_.can_move(Buffer::kL0C, Buffer::kUb)) return fmt::format("has no path from L0C to UB on {}", chip_.name);
    return drained(fixpipe.source, fixpipe.scale);
  }
  Problem operator()(const CopyToL1& copy) const {
    if (copy.pipe() == Pipe::kFix) return drained(copy.source, {});
    if (copy.pipe() == Pipe::kMte2) return unless(on_aic_, "runs only on an AIC");
    if (on_aic_ || copy.target.buffer != Buffer::kL1) return "moves between buffers only from an AIV's UB to L1";
    return unless(chip_.can_move(Buffer::kUb, Buffer::kL1), "has no path from UB to L1 on " + chip_.name);
  }
  Problem operator()(const VectorOp& op) const {
    if (row_of(op.function).needs_registers && !chip_.has_vector_registers) return "is not on " + chip_.name;
    const auto in_ub = [](const LocalSpan& span) { return span.size == 0_B || span.buffer == Buffer::kUb; };
    return unless(!on_aic_ && in_ub(op.target) && in_ub(op.source) && in_ub(op.second_source), "works on an AIV's UB");
  }
  Problem operator()(SetFlag flag) const { return event(flag.from, flag.to, flag.id); }
  Problem operator()(WaitFlag flag) const { return event(flag.from, flag.to, flag.id); }
  Problem operator()(PipeBarrier barrier) const { return lacks(barrier.pipe.value_or(Pipe::kScalar)); }
  Problem operator()(CrossCoreSet flag) const {
    if (Problem problem = lacks(flag.pipe)) return problem;
    return identifier(flag.id, kCrossCoreFlagIds);
  }
  Problem operator()(CrossCoreWait flag) const { return identifier(flag.id, kCrossCoreFlagIds); }
  Problem operator()(const PostMessage& /*post*/) const { return unless(!on_aic_, "runs only on an AIV"); }
  Problem operator()(const ReceiveMessage& poll) const {
    return unless(on_aic_ && poll.lane < 2, "runs only on an AIC, for lane 0 or 1");
  }

 private:
  [[nodiscard]] Problem staged(const LocalSpan& span) const {
    return unless(span.buffer == (on_aic_ ? Buffer::kL1 : Buffer::kUb),
                  "moves between GM and L1 on an AIC, or between GM and UB on an AIV");
  }
  [[nodiscard]] Problem drained(const LocalSpan& span, const LocalSpan& scale) const {
    if (scale.buffer != Buffer::kL1) return "takes its scale from L1";
    return unless(on_aic_ && span.buffer == Buffer::kL0C, "reads an AIC's L0C");
  }
  [[nodiscard]] Problem lacks(Pipe pipe) const {
    const bool cube_side = pipe == Pipe::kMte1 || pipe == Pipe::kM || pipe == Pipe::kFix;
    if (on_aic_ ? pipe != Pipe::kVector : !cube_side) return {};
    return fmt::format("names the pipe {}, which an {} does not have", name_of(pipe), on_aic_ ? "AIC" : "AIV");
  }
  [[nodiscard]] Problem event(Pipe from, Pipe to, int id) const {
    if (from == to) return "needs two different pipes";
    if (Problem problem = lacks(from)) return problem;
    if (Problem problem = lacks(to)) return problem;
    return identifier(id, kFlagIds);
  }
  static Problem identifier(int id, int ids) {
    return id < ids ? Problem{} : fmt::format("has the id {}, but ids run from 0 to {}", id, ids - 1);
  }

  const Chip& chip_;
  bool on_aic_;
};

Problem outside_tensor(const Workload& workload, const GmRegion& region) {
  if (region.tensor < 0 || region.tensor >= std::ssize(workload.tensors)) {
    return fmt::format("names tensor {}, but there are {} tensors", region.tensor, workload.tensors.size());
  }
  const Tensor& tensor = workload.tensors[static_cast<std::size_t>(region.tensor)];
  const bool well_formed =
      region.rows > 0 && region.row_bytes > 0_B && (region.rows == 1 || region.stride >= region.row_bytes);
  // Compared by subtraction and division, so that no figure can overflow.
  if (well_formed && region.offset >= 0_B && region.row_bytes <= tensor.size() - region.offset) {
    const Bytes room = tensor.size() - region.offset - region.row_bytes;
    if (region.rows == 1 || region.stride <= room / (region.rows - 1)) return {};
  }
  return fmt::format("touches {} rows of {} B, {} B apart, from byte {} of {}, {}", region.rows, region.row_bytes.count,
                     region.stride.count, region.offset.count, tensor.name,
                     well_formed ? fmt::format("which has {} B", tensor.size().count) : "which are empty or overlap");
}

}  // namespace

Problem find_illegal(const Chip& chip, CoreKind kind, const Instruction& instruction) {
  return std::visit(Legality(chip, kind), instruction);
}

Problem find_out_of_bounds(const Chip& chip, const Workload& workload, const Effects& effects) {
  for (const LocalUse& local : effects.local) {
    const LocalSpan& span = local.span;
    const Bytes capacity = chip.buffer_size[span.buffer];
    if (span.offset >= 0_B && span.size >= 0_B && span.size <= capacity - span.offset) continue;
    return fmt::format("touches {} B from byte {} of {}, which has {} B", span.size.count, span.offset.count,
                       name_of(span.buffer), capacity.count);
  }
  if (!effects.gm) return {};
  if (Problem problem = outside_tensor(workload, effects.gm->region)) return problem;
  if (effects.local.empty() || effects.local.front().span.size >= effects.gm->region.size()) return {};
  return fmt::format("moves {} B of GM, but is given only {} B of {}", effects.gm->region.size().count,
                     effects.local.front().span.size.count, name_of(effects.local.front().span.buffer));
}

}  // namespace cubesim::checks
