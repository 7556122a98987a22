#include "sim/checks/effects.h"

#include "models/isa/calls.h"

namespace cubesim::checks {
namespace {

constexpr Use store_use(bool atomic_add) { return atomic_add ? Use::kAdd : Use::kWrite; }

struct EffectsOf {
  Effects operator()(const CopyIn& copy) const {
    return {Pipe::kMte2, {{copy.target, Use::kWrite}}, GmUse{copy.source}};
  }
  Effects operator()(const CopyOut& copy) const {
    return {Pipe::kMte3, {LocalUse{copy.source}}, GmUse{copy.target, store_use(copy.atomic_add)}};
  }
  Effects operator()(const LoadData& load) const { return {Pipe::kMte1, {{load.source}, {load.target, Use::kWrite}}}; }
  Effects operator()(const Mmad& mmad) const {
    const MmadSpans spans = spans_of(mmad);
    return {Pipe::kM, {{spans.a}, {spans.b}, {spans.bias}, {spans.c, Use::kWrite}}};
  }
  Effects operator()(const Fixpipe& fixpipe) const {
    return {Pipe::kFix, {{fixpipe.source}, {fixpipe.scale}}, GmUse{fixpipe.target, store_use(fixpipe.atomic_add)}};
  }
  Effects operator()(const FixpipeToUb& fixpipe) const {
    return {Pipe::kFix, {{fixpipe.source}, {fixpipe.scale}, {fixpipe.target, Use::kWrite}}};
  }
  Effects operator()(const CopyToL1& copy) const { return {copy.pipe(), {{copy.source}, {copy.target, Use::kWrite}}}; }
  Effects operator()(const VectorOp& op) const {
    return {Pipe::kVector, {{op.source}, {op.second_source}, {op.target, Use::kWrite}}};
  }
  Effects operator()(const PostMessage& post) const { return {Pipe::kMte3, {}, GmUse{post.slot, Use::kMessage}}; }
  Effects operator()(const ReceiveMessage& poll) const { return {Pipe::kScalar, {}, GmUse{poll.slot, Use::kMessage}}; }
  Effects operator()(const ScalarWork& /*work*/) const { return {}; }
  Effects operator()(SetFlag flag) const { return {flag.from}; }
  Effects operator()(WaitFlag flag) const { return {flag.to}; }
  Effects operator()(PipeBarrier barrier) const { return {barrier.pipe.value_or(Pipe::kScalar)}; }
  Effects operator()(CrossCoreSet flag) const { return {flag.pipe}; }
  Effects operator()(CrossCoreWait /*flag*/) const { return {}; }
};

}  // namespace

Effects effects_of(const Instruction& instruction) { return std::visit(EffectsOf{}, instruction); }

}  // namespace cubesim::checks
