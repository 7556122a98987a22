#include "models/operators/kernel/call_forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "models/isa/calls.h"

namespace cubesim::kernel {

// A call with the values that its variables have now. Arguments go by their position in the form.
class RunningCall {
 public:
  RunningCall(const Call& call, Variables variables) : call_(call), variables_(variables) {}

  [[nodiscard]] const Actual& operator[](std::size_t index) const { return call_.arguments[index]; }
  [[nodiscard]] std::string_view name() const { return call_.form->name; }
  [[nodiscard]] Integer number(std::size_t index) const { return evaluate((*this)[index].value, variables_); }
  [[nodiscard]] bool is_on(std::size_t index) const { return number(index) != 0; }
  [[nodiscard]] bool is_buffer(std::size_t index) const { return (*this)[index].place.array->buffer.has_value(); }
  [[nodiscard]] GmRegion region(std::size_t index) const { return region_at((*this)[index].place, variables_); }
  [[nodiscard]] LocalSpan span(std::size_t index) const {
    return (*this)[index].given ? span_at((*this)[index].place, variables_) : LocalSpan{};
  }

  template <typename Number>
  [[nodiscard]] Number within(std::size_t index, Integer low, Integer high) const {
    const Integer value = number(index);
    if (value < low || value > high) refuse(index, fmt::format("is {}, but must be from {} to {}", value, low, high));
    return static_cast<Number>(value);
  }

  [[nodiscard]] UnitFlag unit_flag(std::size_t index) const {
    const auto* mode = std::find(kUnitFlagModes.begin(), kUnitFlagModes.end(), number(index));
    if (mode == kUnitFlagModes.end()) refuse(index, "must be 0, 2 or 3");
    return static_cast<UnitFlag>(mode - kUnitFlagModes.begin());
  }

  [[nodiscard]] DType dtype(std::size_t index, std::size_t operand) const {
    if ((*this)[index].given) return static_cast<DType>(number(index));
    const std::optional<DType> declared = (*this)[operand].place.array->dtype;
    if (!declared) refuse(index, "must be given, since the buffer is of plain bytes");
    return *declared;
  }

  [[noreturn]] void refuse(std::size_t index, const std::string& problem) const {
    throw TextError(call_.spot, fmt::format("{} of {} {}", call_.form->parameters[index].name, name(), problem));
  }

 private:
  const Call& call_;
  Variables variables_;
};

namespace {

Instruction build_scalar(const RunningCall& call) {
  return ScalarWork{{static_cast<double>(call.number(0)) + call[0].fraction},
                    static_cast<ScalarPurpose>(call.number(1))};
}

Instruction build_data_copy(const RunningCall& call) {
  if (call.is_buffer(0) && call.is_buffer(1) && call.span(0).buffer == Buffer::kL1 &&
      call.span(1).buffer == Buffer::kUb) {
    if (call.is_on(2) || call.is_on(3)) call.refuse(call.is_on(2) ? 2 : 3, "is for copies to and from GM");
    return CopyToL1{call.span(1), call.span(0)};
  }
  if (call.is_buffer(0) == call.is_buffer(1)) call.refuse(0, "and src must be a buffer and a tensor, or L1 and UB");
  if (call.is_buffer(0)) {
    if (call.is_on(3)) call.refuse(3, "is for copies to GM");
    return CopyIn{call.region(1), call.span(0), call.is_on(2)};
  }
  if (call.is_on(2)) call.refuse(2, "is for copies from GM");
  return CopyOut{call.span(1), call.region(0), call.is_on(3)};
}

Instruction build_load_data(const RunningCall& call) { return LoadData{call.span(1), call.span(0)}; }

Instruction build_fill(const RunningCall& call) {
  const LocalSpan target = call.span(0);
  if (target.buffer == Buffer::kL1) return CopyToL1{{}, target};
  if (target.buffer != Buffer::kL0A && target.buffer != Buffer::kL0B) call.refuse(0, "must be in L1, L0A or L0B");
  return LoadData{{}, target};
}

void check_mmad_operand(const RunningCall& call, std::size_t index, const LocalSpan& given, const LocalSpan& needed) {
  if (given.buffer != needed.buffer) call.refuse(index, fmt::format("must be in {}", name_of(needed.buffer)));
  if (given.size >= needed.size) return;
  const Place& place = call[index].place;
  throw BoundsError(place.spot, fmt::format("mmad needs {} B of {} (line {}), but is given {} B", needed.size.count,
                                            place.array->name, place.array->spot.line, given.size.count));
}

Instruction build_mmad(const RunningCall& call) {
  const MmadSpans given{.a = call.span(1), .b = call.span(2), .c = call.span(0), .bias = call.span(8)};
  const Mmad mmad{.m = call.within<std::int32_t>(3, 1, kLargestMmadSide),
                  .n = call.within<std::int32_t>(4, 1, kLargestMmadSide),
                  .k = call.within<std::int32_t>(5, 1, kLargestMmadSide),
                  .dtype = call.dtype(9, 1),
                  .unit_flag = call.unit_flag(7),
                  .accumulate = call.is_on(6),
                  .a_offset = given.a.offset,
                  .b_offset = given.b.offset,
                  .c_offset = given.c.offset,
                  .bias_offset = call[8].given ? std::optional(given.bias.offset) : std::nullopt};
  const MmadSpans needed = spans_of(mmad);
  check_mmad_operand(call, 0, given.c, needed.c);
  check_mmad_operand(call, 1, given.a, needed.a);
  check_mmad_operand(call, 2, given.b, needed.b);
  if (call[8].given) check_mmad_operand(call, 8, given.bias, needed.bias);
  return mmad;
}

Instruction build_fixpipe(const RunningCall& call) {
  if (!call.is_buffer(0)) return Fixpipe{call.span(1), call.region(0), call.unit_flag(2), call.is_on(3), call.span(4)};
  if (call.is_on(3)) call.refuse(3, "is for writes to GM");
  if (call.span(0).buffer != Buffer::kL1)
    return FixpipeToUb{call.span(1), call.span(0), call.unit_flag(2), call.span(4)};
  if (call[4].given) call.refuse(4, "is for writes to GM and UB");
  if (call.span(1).buffer != Buffer::kL0C) call.refuse(1, "must be in L0C");
  return CopyToL1{call.span(1), call.span(0), call.unit_flag(2)};
}

// Its parameters are dst, its sources, dtype and repeats.
Instruction build_vector(const RunningCall& call) {
  const VectorFunction function = vector_function(call.name());
  const std::size_t sources = row_of(function).sources;
  return VectorOp{function,
                  call.dtype(sources + 1, 0),
                  call.span(0),
                  sources > 0 ? call.span(1) : LocalSpan{},
                  sources > 1 ? call.span(2) : LocalSpan{},
                  call[sources + 2].given ? call.within<std::int32_t>(sources + 2, 1, 1 << 20) : 0};
}

std::vector<CallForm> with_vector_forms(std::vector<CallForm> forms) {
  for (const VectorInstruction& row : kVectorInstructions) {
    CallForm& form = forms.emplace_back(CallForm{row.call, row.sources + 1, {{"dst", Takes::kBuffer}}, build_vector});
    if (row.sources > 0) form.parameters.push_back({row.sources > 1 ? "src0" : "src", Takes::kBuffer});
    if (row.sources > 1) form.parameters.push_back({"src1", Takes::kBuffer});
    form.parameters.insert(form.parameters.end(), {{"dtype", Takes::kDType}, {"repeats"}});
  }
  return forms;
}

template <typename Flag>
Instruction build_flag(const RunningCall& call) {
  const auto event = static_cast<std::size_t>(call.number(0));
  return Flag{kPipes.at(event / kPipes.size()), kPipes.at(event % kPipes.size()),
              call.within<std::uint8_t>(1, 0, kFlagIds - 1)};
}

Instruction build_barrier(const RunningCall& call) {
  const auto pipe = static_cast<std::size_t>(call.number(0));
  return pipe < kPipes.size() ? PipeBarrier{kPipes.at(pipe)} : PipeBarrier{};
}

std::int16_t core_number(const RunningCall& call, std::size_t index) {
  return call.within<std::int16_t>(index, 0, std::numeric_limits<std::int16_t>::max());
}

Instruction build_cross_core_set(const RunningCall& call) {
  const CrossCoreSet flag{static_cast<Pipe>(call.number(0)), call.within<std::uint8_t>(1, 0, kCrossCoreFlagIds - 1),
                          call[2].given ? static_cast<CrossCoreScope>(call.number(2)) : CrossCoreScope::kGroup};
  if (!call[3].given) return flag;
  if (call[2].given) call.refuse(3, "takes the place of scope");
  return CrossCoreSet{flag.pipe, flag.id, CrossCoreScope::kOneCore, core_number(call, 3)};
}

Instruction build_cross_core_wait(const RunningCall& call) {
  return CrossCoreWait{call.within<std::uint8_t>(0, 0, kCrossCoreFlagIds - 1),
                       call[1].given ? std::optional(core_number(call, 1)) : std::nullopt};
}

Instruction build_post(const RunningCall& call) { return PostMessage{call.region(0), call.is_on(1), call.is_on(2)}; }

Instruction build_receive(const RunningCall& call) {
  return ReceiveMessage{call.region(0), call.within<std::uint8_t>(1, 0, 1), call.is_on(2)};
}

}  // namespace

std::span<const CallForm> call_forms() {
  constexpr Formal kInSsbuffer{"ssbuffer", Takes::kSwitch};
  constexpr Formal kAtomicAdd{"atomic_add", Takes::kSwitch};
  constexpr Formal kEvent{"event", Takes::kEvent};
  constexpr Formal kSlot{"slot", Takes::kTensor};
  // clang-format off
  static const std::vector<CallForm> kForms = with_vector_forms({
      {"data_copy", 2, {{"dst", Takes::kPlace}, {"src", Takes::kPlace}, {"nd2nz", Takes::kSwitch}, kAtomicAdd},
       build_data_copy},
      {"load_data", 2, {{"dst", Takes::kBuffer}, {"src", Takes::kBuffer}}, build_load_data},
      {"fill", 1, {{"dst", Takes::kBuffer}}, build_fill},
      {"mmad", 6, {{"c", Takes::kBuffer}, {"a", Takes::kBuffer}, {"b", Takes::kBuffer}, {"m"}, {"n"}, {"k"},
                   {"accumulate", Takes::kSwitch}, {"unit_flag"}, {"bias", Takes::kBuffer}, {"dtype", Takes::kDType}},
       build_mmad},
      {"fixpipe", 2, {{"dst", Takes::kPlace}, {"src", Takes::kBuffer}, {"unit_flag"}, kAtomicAdd,
                      {"scale", Takes::kBuffer}}, build_fixpipe},
      {"set_flag", 1, {kEvent, {"id"}}, build_flag<SetFlag>},
      {"wait_flag", 1, {kEvent, {"id"}}, build_flag<WaitFlag>},
      {"pipe_barrier", 1, {{"pipe", Takes::kPipeOrAll}}, build_barrier},
      {"cross_core_set_flag", 2, {{"pipe", Takes::kPipe}, {"id"}, {"scope", Takes::kScope}, {"to"}},
       build_cross_core_set},
      {"cross_core_wait_flag", 1, {{"id"}, {"from"}}, build_cross_core_wait},
      {"post_message", 1, {kSlot, {"quit", Takes::kSwitch}, kInSsbuffer}, build_post},
      {"receive_message", 1, {kSlot, {"lane"}, kInSsbuffer}, build_receive},
      {"scalar", 1, {{"cycles", Takes::kCycles}, {"purpose", Takes::kPurpose}}, build_scalar},
  });
  // clang-format on
  return kForms;
}

Instruction build_instruction(const Call& call, Variables variables) { return call.form->build({call, variables}); }

}  // namespace cubesim::kernel
