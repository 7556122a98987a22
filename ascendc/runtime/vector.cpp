// From a vector call's count, or its mask and strides, to the bytes that it touches.
#include <algorithm>

#include "cubesim/vector_forms.h"
#include "runtime.h"

namespace cubesim::recorder {
namespace {

// A repeat is 256 B of the widest operand.
Elements widest(std::initializer_list<const Local*> operands) {
  Elements most{Type::kInt8, 1};
  for (const Local* operand : operands) {
    if (operand != nullptr && operand->bits > most.bits) most = *operand;
  }
  return most;
}

}  // namespace

Repeats repeats_of(bool sets_mask, Mask mask, Long repeats, int bits) {
  if (sets_mask) core.mask = mask.elements;
  const Long lanes = kRepeatBytes * 8 / bits;
  if (core.mask_counts) return {ceil_div(core.mask, lanes), (core.mask - 1) % lanes + 1};
  return {core.mask > 0 ? repeats : 0, std::min(core.mask, lanes)};
}

wire::Span span_of(const Strided& operand, Repeats repeats) {
  if (operand.local == nullptr) return {};
  const Long bytes = operand.local->bytes(repeats.last);
  const Long gaps = (ceil_div(bytes, kBlockBytes) - 1) * (operand.block_stride - 1);
  return operand.local->span(kBlockBytes * ((repeats.count - 1) * operand.repeat_stride + gaps) + bytes);
}

void compute(const Site& at, const char* function, Type type, Long repeats, wire::Span target, wire::Span source,
             wire::Span second_source) {
  if (!has(at, Memory::kUb)) return;
  if (repeats <= 0) {
    warn(at, "this call computes nothing; a count must be above 0, and repeats wrap round at 256");
    return control(at);
  }
  if (source.offset % kBlockBytes != 0) warn(at, "the source does not start on a multiple of 32 B, as the chip needs");
  for (const wire::Span& span : {target, source, second_source}) {
    if (span.size > 0 && !has(at, span.memory)) fault(at, "a vector call takes only tensors in UB");
  }
  note_work(false);
  send(at, wire::Vector{text_id(function), type, static_cast<wire::Int>(repeats), target, source, second_source});
  forget_values(target);
}

void compute_repeats(const Site& at, const char* function, bool sets_mask, Mask mask, Long repeats,
                     const Strided& target, const Strided& source, const Strided& second_source) {
  const Elements elements = widest({source.local, target.local});
  const Repeats all = repeats_of(sets_mask, mask, repeats, elements.bits);
  compute(at, function, elements.type, all.count, span_of(target, all), span_of(source, all),
          span_of(second_source, all));
}

// The vendor's code leaves the mask full and counting off.
void compute_count(const Site& at, const char* function, Long count, const Local& target, const Local* source,
                   const Local* second_source) {
  const Elements elements = widest({source, &target});
  const auto span = [&](const Local* local) {
    return local != nullptr ? local->span(local->bytes(count)) : wire::Span{};
  };
  core.mask = Core().mask;
  core.mask_counts = false;
  compute(at, function, elements.type, ceil_div(elements.bytes(count), kRepeatBytes), span(&target), span(source),
          span(second_source));
}

}  // namespace cubesim::recorder

void AscendC::TensorExpression::store_in(const recorder::Local& target) const {
  recorder::compute_count(right.site, function, target.length * 8 / target.bits, target, &left, &right.local);
}
