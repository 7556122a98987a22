#include "models/operators/kernel/expand/patterns.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/spelling.h"
#include "models/isa/calls.h"

namespace cubesim::kernel {
namespace {

class PatternWriter {
 public:
  PatternWriter(const std::vector<Tensor>& tensors, PerBuffer<Bytes>& used, std::vector<std::int64_t>& numbers)
      : tensors_(tensors), used_(used), numbers_(numbers) {}

  const std::string& write(const Instruction& instruction) {
    text_.assign(call_name(instruction)).push_back('(');
    std::visit(*this, instruction);
    return text_ += ')';
  }

  void operator()(const ScalarWork& work) {
    add(fmt::format("{}", work.cycles.count));
    if (work.purpose == ScalarPurpose::kControl) return;
    add("purpose=");
    text_ += kPurposeWords.at(static_cast<std::size_t>(work.purpose));
  }
  void operator()(const CopyIn& copy) { add(copy.target).add(copy.source).add_if(copy.nd_to_nz, "nd2nz"); }
  void operator()(const CopyOut& copy) { add(copy.target).add(copy.source).add_if(copy.atomic_add, "atomic_add"); }
  void operator()(const LoadData& load) { add(load.target).add_unless_empty(load.source); }
  void operator()(const Mmad& mmad) {
    const MmadSpans spans = spans_of(mmad);
    add(spans.c).add(spans.a).add(spans.b);
    add("m=@, n=@, k=@, accumulate=@", {mmad.m, mmad.n, mmad.k, mmad.accumulate ? 1 : 0}).add(mmad.unit_flag);
    if (mmad.bias_offset) add(spans.bias, "bias=");
    add(mmad.dtype);
  }
  void operator()(const Fixpipe& fixpipe) {
    add(fixpipe.target)
        .add(fixpipe.source)
        .add(fixpipe.unit_flag)
        .add_if(fixpipe.atomic_add, "atomic_add")
        .add_scale(fixpipe.scale);
  }
  void operator()(const FixpipeToUb& fixpipe) {
    add(fixpipe.target).add(fixpipe.source).add(fixpipe.unit_flag).add_scale(fixpipe.scale);
  }
  void operator()(const CopyToL1& copy) { add(copy.target).add_unless_empty(copy.source).add(copy.unit_flag); }
  void operator()(const VectorOp& op) {
    add(op.target).add_unless_empty(op.source).add_unless_empty(op.second_source);
    add(op.dtype);
    if (op.repeats > 0) add("repeats=@", {op.repeats});
  }
  void operator()(SetFlag flag) { add_flag(flag.from, flag.to, flag.id); }
  void operator()(WaitFlag flag) { add_flag(flag.from, flag.to, flag.id); }
  void operator()(PipeBarrier barrier) { add(barrier.pipe ? name_of(*barrier.pipe) : "ALL"); }
  void operator()(CrossCoreSet flag) {
    add(name_of(flag.pipe)).add("@", {flag.id}).add_if(flag.scope == CrossCoreScope::kAllOfKind, "scope=all");
    if (flag.scope == CrossCoreScope::kOneCore) add("to=@", {flag.to});
  }
  void operator()(CrossCoreWait flag) {
    add("@", {flag.id});
    if (flag.from) add("from=@", {*flag.from});
  }
  void operator()(const PostMessage& post) {
    add(post.slot).add_if(post.quit, "quit").add_if(post.in_ssbuffer, "ssbuffer");
  }
  void operator()(const ReceiveMessage& poll) {
    add(poll.slot).add("lane=@", {poll.lane}).add_if(poll.in_ssbuffer, "ssbuffer");
  }

 private:
  PatternWriter& add(std::string_view argument, std::initializer_list<std::int64_t> numbers = {}) {
    if (text_.back() != '(') text_ += ", ";
    text_ += argument;
    numbers_.insert(numbers_.end(), numbers);
    return *this;
  }

  PatternWriter& add_if(bool wanted, std::string_view argument) { return wanted ? add(argument) : *this; }

  PatternWriter& add_unless_empty(const LocalSpan& span) { return span.size > 0_B ? add(span) : *this; }

  PatternWriter& add(UnitFlag flag) {
    return flag == UnitFlag::kOff ? *this : add("unit_flag=@", {kUnitFlagModes.at(static_cast<std::size_t>(flag))});
  }

  void add_scale(const LocalSpan& scale) {
    if (scale.size > 0_B) add(scale, "scale=");
  }

  void add(DType dtype) { add("dtype=").text_ += name_of(dtype); }

  void add_flag(Pipe from, Pipe to, std::uint8_t id) {
    text_.append(name_of(from)).append("_").append(name_of(to));
    add("@", {id});
  }

  PatternWriter& add(const LocalSpan& span, std::string_view prefix = {}) {
    used_[span.buffer] = std::max(used_[span.buffer], span.offset + span.size);
    add(prefix, {span.offset.count, span.size.count}).text_.append(buffer_variable(span.buffer)).append("[@ +: @]");
    return *this;
  }

  PatternWriter& add(const GmRegion& region) {
    const Tensor& tensor = tensors_.at(static_cast<std::size_t>(region.tensor));
    const std::int64_t element = size_of(tensor.dtype).count;
    const std::int64_t pitch = tensor.pitch().count;
    const std::int64_t offset = region.offset.count;
    const std::int64_t width = region.row_bytes.count;
    if (region.stride.count == pitch && offset % element == 0 && width % element == 0 &&
        offset % pitch + width <= pitch) {
      return add(tensor.name + "[@ +: @, @ +: @]",
                 {offset / pitch, region.rows, offset % pitch / element, width / element});
    }
    const std::string start = "region(" + tensor.name + ", offset=@, row_bytes=@";
    if (region.rows == 1 && region.stride == region.row_bytes) return add(start + ")", {offset, width});
    return add(start + ", rows=@, stride=@)", {offset, width, region.rows, region.stride.count});
  }

  const std::vector<Tensor>& tensors_;
  PerBuffer<Bytes>& used_;
  std::vector<std::int64_t>& numbers_;
  std::string text_;
};

}  // namespace

std::string buffer_variable(Buffer buffer) { return lower_case(name_of(buffer)); }

Listing PatternBook::list(const Program& program) {
  Listing listing;
  PatternWriter writer(tensors_, used_, listing.numbers);
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    const auto [entry, is_new] = ids_.try_emplace(writer.write(instruction), static_cast<PatternId>(texts_.size()));
    if (is_new) texts_.push_back(entry->first);
    listing.patterns.push_back(entry->second);
  });
  program(sink);
  listing.numbers.shrink_to_fit();
  return listing;
}

}  // namespace cubesim::kernel
