// The parts of a core: its pipes and its buffers.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "cubesim/released.h"

namespace cubesim::released {

enum class CoreKind : std::uint8_t { kAic, kAiv };
enum class Pipe : std::uint8_t { kScalar, kMte2, kMte1, kM, kFix, kVector, kMte3 };
enum class Buffer : std::uint8_t { kL1, kL0A, kL0B, kL0C, kBiasTable, kUb };

inline constexpr std::array kPipes{Pipe::kScalar, Pipe::kMte2,   Pipe::kMte1, Pipe::kM,
                                   Pipe::kFix,    Pipe::kVector, Pipe::kMte3};
inline constexpr std::array kBuffers{Buffer::kL1,  Buffer::kL0A,       Buffer::kL0B,
                                     Buffer::kL0C, Buffer::kBiasTable, Buffer::kUb};

// An array indexed by an enumeration.
template <typename Enum, typename Value, std::size_t Size>
struct EnumArray : std::array<Value, Size> {
  constexpr Value& operator[](Enum key) { return this->data()[static_cast<std::size_t>(key)]; }
  constexpr const Value& operator[](Enum key) const { return this->data()[static_cast<std::size_t>(key)]; }
};
template <typename Value>
using PerPipe = EnumArray<Pipe, Value, kPipes.size()>;
template <typename Value>
using PerBuffer = EnumArray<Buffer, Value, kBuffers.size()>;

constexpr std::string_view name_of(CoreKind kind) { return kind == CoreKind::kAic ? "aic" : "aiv"; }
// As in Ascend C's flag names, such as MTE2_MTE1.
constexpr std::string_view name_of(Pipe pipe) {
  return PerPipe<std::string_view>{{"S", "MTE2", "MTE1", "M", "FIX", "V", "MTE3"}}[pipe];
}
constexpr std::string_view name_of(Buffer buffer) {
  return PerBuffer<std::string_view>{{"L1", "L0A", "L0B", "L0C", "BT", "UB"}}[buffer];
}

// A core group is one AIC and up to two AIVs. Cross-core flags and messages stay inside a group.
struct CoreId {
  CoreKind kind = CoreKind::kAic;
  int index = 0;  // Among the kernel's cores of this kind: GetBlockIdx().
  int group = 0;
  int lane = 0;  // Which AIV of its group: GetSubBlockIdx(). 0 for an AIC.

  auto operator<=>(const CoreId&) const = default;
};

}  // namespace cubesim::released
