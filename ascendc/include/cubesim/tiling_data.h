// TCubeTiling, and the macros with which an operator's host side declares its own tiling.
#pragma once

#include <cstring>

#include "cubesim/prelude.h"

// In the order in which kernels find them in GM.
// clang-format off
#define CUBESIM_CUBE_TILING_FIELDS(X) \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
  X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) \
  X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) \
  X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) \
  X(ALayoutInfoG) X(ALayoutInfoD) X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on

namespace AscendC::tiling {
struct TCubeTiling {
#define CUBESIM_FIELD(name) int32_t name = 0;
  CUBESIM_CUBE_TILING_FIELDS(CUBESIM_FIELD)
#undef CUBESIM_FIELD
};
}  // namespace AscendC::tiling
using AscendC::tiling::TCubeTiling;

#define CUBESIM_SAVES_ITSELF                                              \
  size_t GetDataSize() const { return sizeof *this; }                     \
  void SaveToBuffer(void* buffer, size_t room) const {                    \
    std::memcpy(buffer, this, room < sizeof *this ? room : sizeof *this); \
  }
#define CUBESIM_ACCESSORS(name)                             \
  void set_##name(decltype(name) value) { (name) = value; } \
  decltype(name) get_##name() const { return name; }

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them.
#define BEGIN_TILING_DATA_DEF(Name) \
  struct Name {                     \
    CUBESIM_SAVES_ITSELF
#define TILING_DATA_FIELD_DEF(Type, name) \
  Type name{};                            \
  CUBESIM_ACCESSORS(name)
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                              \
  Type name[count]{};                                                             \
  void set_##name(const Type* values) { std::memcpy(name, values, sizeof name); } \
  Type* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name
#define END_TILING_DATA_DEF }
#define REGISTER_TILING_DATA_CLASS(...)
// NOLINTEND(bugprone-macro-parentheses)

namespace optiling {
struct TCubeTiling : AscendC::tiling::TCubeTiling {
  CUBESIM_SAVES_ITSELF
  CUBESIM_CUBE_TILING_FIELDS(CUBESIM_ACCESSORS)
};
}  // namespace optiling
