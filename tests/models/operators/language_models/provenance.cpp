#include "tests/models/operators/language_models/provenance.h"

#include <gmock/gmock.h>

#include <deque>

#include "models/isa/calls.h"
#include "models/operators/kernel/expand/patterns.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "sim/checks/checks.h"

namespace cubesim {
namespace {

auto bytes_from(std::int64_t begin, std::int64_t size) {
  return boost::icl::interval<std::int64_t>::right_open(begin, begin + size);
}

struct RunningCore {
  CoreId id;
  std::deque<Instruction> left;
  std::map<std::pair<int, CrossCoreScope>, int> sets;
  std::map<int, int> waits;
};

// The n-th wait needs the n-th set of every partner in its group, or of every core of its kind.
bool may_pass(const std::vector<RunningCore>& cores, RunningCore& waiting, int flag) {
  const int needed = waiting.waits[flag] + 1;
  bool by_group = false, by_kind = true, all_partners = true;
  for (const RunningCore& core : cores) {
    const bool same_kind = core.id.kind == waiting.id.kind;
    const auto sets = core.sets.find({flag, same_kind ? CrossCoreScope::kAllOfKind : CrossCoreScope::kGroup});
    const bool has_set = sets != core.sets.end() && sets->second >= needed;
    if (same_kind) by_kind = by_kind && has_set;
    if (same_kind || core.id.group != waiting.id.group) continue;
    by_group = true;
    all_partners = all_partners && has_set;
  }
  return (by_kind || (by_group && all_partners)) && ++waiting.waits[flag] > 0;
}

}  // namespace

Provenance::Provenance(const Workload& workload, const std::map<std::string, std::int64_t>& atom_sizes)
    : workload_(workload), gm_(workload.tensors.size()), written_(workload.tensors.size()) {
  for (const auto& [name, size] : atom_sizes) {
    if (std::ranges::count(workload.tensors, name, &Tensor::name) == 0) continue;
    const Tensor& tensor = workload.tensors[id_of(name)];
    inputs_[id_of(name)] = {atoms_, static_cast<std::size_t>(tensor.rows * tensor.cols / size),
                            size_of(tensor.dtype).count * size};
    atoms_ += inputs_[id_of(name)].count;
  }
  std::vector<RunningCore> cores;
  for (const auto& [id, program] : workload.programs) {
    cores.push_back({id});
    CallbackSink sink([&](const Instruction& instruction, int /*line*/) { cores.back().left.push_back(instruction); });
    program(sink);
  }
  for (bool moved = true; std::exchange(moved, false);) {
    for (RunningCore& core : cores) {
      for (; !core.left.empty(); core.left.pop_front(), moved = true) {
        const Instruction& next = core.left.front();
        if (const auto* wait = std::get_if<CrossCoreWait>(&next); wait != nullptr && !may_pass(cores, core, wait->id))
          break;
        if (const auto* set = std::get_if<CrossCoreSet>(&next)) ++core.sets[{set->id, set->scope}];
        run(core.id, next);
      }
    }
  }
  for (const RunningCore& core : cores) EXPECT_TRUE(core.left.empty());
}

void Provenance::run(const CoreId& core, const Instruction& instruction) {
  const auto from = [&](const LocalSpan& span) {
    return read(space(core, span.buffer), span.offset.count, span.size.count);
  };
  if (const auto* in = std::get_if<CopyIn>(&instruction)) {
    write(core, in->target, load(in->source));
  } else if (const auto* out = std::get_if<CopyOut>(&instruction)) {
    store(space(core, out->source.buffer), out->source, out->target);
  } else if (const auto* fixpipe = std::get_if<Fixpipe>(&instruction)) {
    store(space(core, Buffer::kL0C), fixpipe->source, fixpipe->target);
  } else if (const auto* to_l0 = std::get_if<LoadData>(&instruction)) {
    write(core, to_l0->target, from(to_l0->source));
  } else if (const auto* to_l1 = std::get_if<CopyToL1>(&instruction)) {
    write(core, to_l1->target, from(to_l1->source));
  } else if (const auto* to_ub = std::get_if<FixpipeToUb>(&instruction)) {
    for (const int lane : {0, 1}) write({.group = core.group, .lane = lane}, to_ub->target, from(to_ub->source));
  } else if (const auto* mmad = std::get_if<Mmad>(&instruction)) {
    const MmadSpans spans = spans_of(*mmad);
    write(core, spans.c, from(spans.a) | from(spans.b) | from(mmad->accumulate ? spans.c : LocalSpan{}));
  } else if (const auto* op = std::get_if<VectorOp>(&instruction)) {
    write(core, op->target, from(op->source) | from(op->second_source));
  }
}

Provenance::Atoms Provenance::load(const GmRegion& region) const {
  Atoms atoms(atoms_);
  const auto input = inputs_.find(region.tensor);
  for (int row = 0; row < region.rows; ++row) {
    const std::int64_t begin = (region.offset + region.stride * row).count, size = region.row_bytes.count;
    if (input == inputs_.end()) {
      EXPECT_TRUE(contains(gm_[region.tensor], bytes_from(begin, size))) << workload_.tensors[region.tensor].name;
      atoms |= read(gm_[region.tensor], begin, size);
    } else {
      const auto [first, count, bytes] = input->second;
      atoms.set(first + begin / bytes, (begin + size - 1) / bytes - begin / bytes + 1, true);
    }
  }
  return atoms;
}

// One row is copied byte for byte. Several may have been padded or reordered.
void Provenance::store(const Space& from, const LocalSpan& span, const GmRegion& region) {
  written_[region.tensor] += region.size().count;
  Space& to = gm_[region.tensor];
  if (region.rows == 1 && span.size == region.size()) {
    for (const auto& [bytes, atoms] : from& bytes_from(span.offset.count, span.size.count))
      to.set({bytes_from(first(bytes) + (region.offset - span.offset).count, length(bytes)), atoms});
    return;
  }
  known_.push_back(read(from, span.offset.count, span.size.count));
  const bool is_joined = region.stride == region.row_bytes;
  for (int row = 0; row < (is_joined ? 1 : region.rows); ++row) {
    to.set(
        {bytes_from((region.offset + region.stride * row).count, (is_joined ? region.size() : region.row_bytes).count),
         known_.size() - 1});
  }
}

Provenance::Atoms Provenance::read(const Space& space, std::int64_t begin, std::int64_t size) const {
  Atoms atoms(atoms_);
  if (size == 0) return atoms;
  for (auto [part, end] = space.equal_range(bytes_from(begin, size)); part != end; ++part)
    atoms |= known_[part->second];
  return atoms;
}

void Provenance::write(const CoreId& core, const LocalSpan& span, const Atoms& atoms) {
  known_.push_back(atoms);
  space(core, span.buffer).set({bytes_from(span.offset.count, span.size.count), known_.size() - 1});
}

Provenance::Space& Provenance::space(const CoreId& core, Buffer buffer) {
  return local_[{core.group, buffer == Buffer::kUb ? core.lane : 0, buffer}];
}

TensorId Provenance::id_of(const std::string& tensor) const {
  return static_cast<TensorId>(std::ranges::find(workload_.tensors, tensor, &Tensor::name) - workload_.tensors.begin());
}

bool Provenance::is_written_once(const std::string& tensor) const {
  const std::int64_t size = workload_.tensors.at(id_of(tensor)).size().count;
  return written_[id_of(tensor)] == size && contains(gm_[id_of(tensor)], bytes_from(0, size));
}

Provenance::Atoms Provenance::sources(const std::string& output, std::int64_t element, const std::string& input) const {
  const std::int64_t bytes = size_of(workload_.tensors.at(id_of(output)).dtype).count;
  const Input& stored = inputs_.at(id_of(input));
  Atoms atoms = read(gm_[id_of(output)], element * bytes, bytes) >> stored.first;
  atoms.resize(stored.count);
  return atoms;
}

void expect_sound(const Plan& planned) {
  EXPECT_THAT(check_workload(planned.scenario.chip, planned.workload), testing::IsEmpty());
  const Plan again = plan(parse_scenario(to_yaml(planned.scenario)));
  ASSERT_EQ(to_yaml(again.scenario), to_yaml(planned.scenario));
  ASSERT_EQ(again.workload.programs.size(), planned.workload.programs.size());
  kernel::PatternBook book(planned.workload.tensors);
  EXPECT_EQ(book.list(again.workload.programs.back().program).numbers,
            book.list(planned.workload.programs.back().program).numbers);
}

}  // namespace cubesim
