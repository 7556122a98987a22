// Vector calls that fold many elements into one.
#pragma once

#include "cubesim/vector_forms.h"

namespace cubesim::recorder {

// Each repeat leaves `results` elements, and these groups are `target_stride` of their own size apart.
inline void reduce(const Site& at, const char* function, bool sets_mask, Mask mask, Long count, const Local& target,
                   Long results, Long target_stride, const Strided& source) {
  const Repeats repeats = repeats_of(sets_mask, mask, count, source.local->bits);
  compute(at, function, source.local->type, repeats.count,
          target.span(target.bytes(results * ((repeats.count - 1) * target_stride + 1))), span_of(source, repeats));
}

// Round after round through the work buffer, until one element is left.
inline void reduce_all(const Site& at, const char* function, const Local& target, const Local& source,
                       const Local& work, Repeats repeats, Long source_stride, Long results) {
  wire::Span from = span_of({&source, 1, source_stride}, repeats);
  for (Long count = repeats.count; count > 1; count = ceil_div(from.size, kRepeatBytes)) {
    const wire::Span partial = work.span(work.bytes(results * count));
    compute(at, function, source.type, count, partial, from);
    barrier(at.implicit(), Pipe::kVector);
    from = partial;
  }
  compute(at, function, source.type, 1, target.span(target.bytes(1)), from);
}

inline Repeats repeats_of_count(const Elements& elements, Long count) {
  const Long lanes = kRepeatBytes * 8 / elements.bits;
  return {ceil_div(count, lanes), (count - 1) % lanes + 1};
}

// A register that holds a result of arithmetic.
template <typename T>
T computed_value(const Site& at) {
  sync(at.implicit(), Pipe::kVector, Pipe::kScalar);
  warn_of_computed_value(at);
  return T();
}

}  // namespace cubesim::recorder

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

template <ReduceType kType, typename T, typename U = T, bool kSetsMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, recorder::Mask mask, int32_t repeats,
                  int32_t dst_repeat, int32_t src_block, int32_t src_repeat,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, CUBESIM_AT) {
  constexpr const char* kFunctions[] = {"whole_reduce_sum", "whole_reduce_max", "whole_reduce_min"};
  const bool with_index = kType != ReduceType::SUM && order < ReduceOrder::ORDER_ONLY_VALUE;
  recorder::reduce(at, kFunctions[static_cast<int>(kType)], kSetsMask, mask, repeats, dst, with_index ? 2 : 1,
                   dst_repeat, {&src, src_block, src_repeat});
}
template <ReduceType kType, typename T, typename U = T, bool kSetsMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, recorder::Mask mask, int32_t repeats,
                     int32_t dst_repeat, int32_t src_block, int32_t src_repeat, CUBESIM_AT) {
  constexpr const char* kFunctions[] = {"block_reduce_sum", "block_reduce_max", "block_reduce_min"};
  recorder::reduce(at, kFunctions[static_cast<int>(kType)], kSetsMask, mask, repeats, dst, 8, dst_repeat,
                   {&src, src_block, src_repeat});
}
template <ReduceType kType, typename T, typename U = T, bool kSetsMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, recorder::Mask mask, int32_t repeats,
                    int32_t dst_repeat, int32_t src_block, int32_t src_repeat, CUBESIM_AT) {
  recorder::reduce(at, "pair_reduce_sum", kSetsMask, mask, repeats, dst, recorder::kRepeatBytes * 4 / src.bits,
                   dst_repeat, {&src, src_block, src_repeat});
}

// The older names. Those for blocks and pairs take the repeats before the mask.
#define CUBESIM_PARTIAL_REDUCTION(Name, Newer, kType)                                                          \
  template <typename T, bool kSetsMask = true>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, recorder::Mask mask,        \
            int32_t dst_repeat, int32_t src_block, int32_t src_repeat, CUBESIM_AT) {                           \
    Newer<ReduceType::kType, T, T, kSetsMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat, at); \
  }
#define CUBESIM_REDUCTION(Name, kType, function, results)                                                          \
  CUBESIM_PARTIAL_REDUCTION(Block##Name, ReduceDataBlock, kType)                                                   \
  template <typename T, bool kSetsMask = true>                                                                     \
  void Whole##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, recorder::Mask mask, int32_t repeats,     \
                   int32_t dst_repeat, int32_t src_block, int32_t src_repeat,                                      \
                   ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, CUBESIM_AT) {                               \
    ReduceRepeat<ReduceType::kType, T, T, kSetsMask>(dst, src, mask, repeats, dst_repeat, src_block, src_repeat,   \
                                                     order, at);                                                   \
  }                                                                                                                \
  template <typename T, bool kSetsMask = true>                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,       \
            bool = false, CUBESIM_AT) {                                                                            \
    recorder::reduce_all(at, function, dst, src, work, recorder::repeats_of_count(src, count), 8, results);        \
  }                                                                                                                \
  template <typename T>                                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, recorder::Mask mask, \
            int32_t repeats, int32_t src_repeat, bool = false, CUBESIM_AT) {                                       \
    recorder::reduce_all(at, function, dst, src, work, recorder::repeats_of(true, mask, repeats, src.bits),        \
                         src_repeat, results);                                                                     \
  }
CUBESIM_REDUCTION(ReduceSum, SUM, "whole_reduce_sum", 1)
CUBESIM_REDUCTION(ReduceMax, MAX, "whole_reduce_max", 2)
CUBESIM_REDUCTION(ReduceMin, MIN, "whole_reduce_min", 2)
CUBESIM_PARTIAL_REDUCTION(PairReduceSum, ReducePairElem, SUM)
#undef CUBESIM_REDUCTION
#undef CUBESIM_PARTIAL_REDUCTION

template <typename T, bool kSetsMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t elements,
                     int32_t /*dst_block*/, int32_t src_block, int32_t dst_repeat, int32_t src_repeat, CUBESIM_AT) {
  WholeReduceSum<T, kSetsMask>(dst, src, elements, repeats, dst_repeat, src_block, src_repeat, {}, at);
}

template <typename T>
T GetReduceRepeatSumSpr(CUBESIM_AT) {
  return recorder::computed_value<T>(at);
}
template <typename T>
T GetAccVal(CUBESIM_AT) {
  return recorder::computed_value<T>(at);
}
template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, CUBESIM_AT) {
  value = index = recorder::computed_value<T>(at);
}
template <typename T>
void GetReduceMaxMinCount(T& value, T& index, CUBESIM_AT) {
  GetReduceRepeatMaxMinSpr(value, index, at);
}

}  // namespace AscendC
