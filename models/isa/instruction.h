// What a core can be told to do. Schedules and users' kernels both come down to these.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "models/base/core.h"
#include "models/base/dtype.h"
#include "models/base/units.h"
#include "models/chip/instruction_table.h"

namespace cubesim {

using TensorId = std::int32_t;  // An index into Workload::tensors.

// `rows` runs of `row_bytes` in a GM tensor, `stride` apart. The stride is at least `row_bytes` when rows > 1.
struct GmRegion {
  TensorId tensor = 0;
  std::int32_t rows = 1;
  Bytes offset;
  Bytes row_bytes;
  Bytes stride;

  [[nodiscard]] constexpr Bytes size() const { return row_bytes * rows; }
  bool operator==(const GmRegion&) const = default;
};

// Bytes of an on-chip buffer. A strided access names the span that covers it.
struct LocalSpan {
  Buffer buffer = Buffer::kL1;
  Bytes offset;
  Bytes size;

  bool operator==(const LocalSpan&) const = default;
};

// kHold is the vendor's mode 2. kRelease is mode 3: an Mmad marks L0C full, and a Fixpipe marks it empty.
enum class UnitFlag : std::uint8_t { kOff, kHold, kRelease };

enum class ScalarPurpose : std::uint8_t { kControl, kStartUp, kMessaging };

// Scalar: address arithmetic and loop control. Issuing an instruction costs the scalar unit a cycle besides.
struct ScalarWork {
  Cycles cycles;
  ScalarPurpose purpose = ScalarPurpose::kControl;
};

// MTE2: GM to L1 on an AIC, or to UB on an AIV.
struct CopyIn {
  GmRegion source;
  LocalSpan target;
  bool nd_to_nz = false;
};

// MTE3: UB to GM on an AIV, or L1 to GM on an AIC.
struct CopyOut {
  LocalSpan source;
  GmRegion target;
  bool atomic_add = false;
};

// MTE1: L1 to L0A, L0B or the bias table. Its time follows from the target's size. An empty source fills the target.
struct LoadData {
  LocalSpan source;
  LocalSpan target;
};

// M: C += A B. The operands are whole fractals at these offsets of L0A, L0B and L0C.
struct Mmad {
  std::int32_t m = 0;
  std::int32_t n = 0;
  std::int32_t k = 0;
  DType dtype = DType::kFp16;
  UnitFlag unit_flag = UnitFlag::kOff;
  bool accumulate = false;  // Otherwise it starts from zero, or from the bias.
  Bytes a_offset;
  Bytes b_offset;
  Bytes c_offset;
  std::optional<Bytes> bias_offset;  // In the bias table.
};

// FIX: L0C to GM.
struct Fixpipe {
  LocalSpan source;
  GmRegion target;
  UnitFlag unit_flag = UnitFlag::kOff;
  bool atomic_add = false;
  LocalSpan
      scale{};  // In L1: a factor for each column, which Fixpipe fetches first. Empty for none, or for one in all.
};

// FIX: L0C straight to the same span of UB in each AIV of the group. Only on chips that have the path.
struct FixpipeToUb {
  LocalSpan source;
  LocalSpan target;
  UnitFlag unit_flag = UnitFlag::kOff;
  LocalSpan scale{};
};

// From L0C on FIX, or on some chips from an AIV's UB on MTE3, to the L1 of the group's AIC. With an empty source, MTE2
// fills the target. Its time follows from the target's size.
struct CopyToL1 {
  LocalSpan source;
  LocalSpan target;
  UnitFlag unit_flag = UnitFlag::kOff;

  [[nodiscard]] constexpr Pipe pipe() const {
    return source.size == 0_B ? Pipe::kMte2 : source.buffer == Buffer::kUb ? Pipe::kMte3 : Pipe::kFix;
  }
};

// Vector: one instruction over UB. Its time follows from the largest of its spans: a broadcast has a smaller source,
// and a reduction a smaller target.
struct VectorOp {
  VectorFunction function{};
  DType dtype = DType::kFp32;
  LocalSpan target;
  LocalSpan source;          // Empty for Duplicate.
  LocalSpan second_source;   // Empty unless the function takes two tensors.
  std::int32_t repeats = 0;  // If they are not the 256 B pieces of the largest span: with strides, or part of a repeat.
};

inline constexpr int kFlagIds = 8;
inline constexpr int kCrossCoreFlagIds = 16;

// Runs on `from` once that pipe's earlier work is done.
struct SetFlag {
  Pipe from = Pipe::kScalar;
  Pipe to = Pipe::kScalar;
  std::uint8_t id = 0;
};

// Blocks `to` until the matching set, and consumes it. The n-th wait matches the n-th set.
struct WaitFlag {
  Pipe from = Pipe::kScalar;
  Pipe to = Pipe::kScalar;
  std::uint8_t id = 0;
};

// On one pipe: its later work starts after its earlier work is done. With none: the scalar unit waits for all pipes.
struct PipeBarrier {
  std::optional<Pipe> pipe;
};

enum class CrossCoreScope : std::uint8_t {
  kAllOfKind,  // The vendor's mode 0: each core of the setter's kind gets one count once all of them have set.
  kGroup,      // Mode 2: an AIC's set counts on each of its AIVs; the AIC gets one count once all its AIVs have set.
  kOneCore,    // A counter for each pair of cores. It stands for the vendor's other modes, and for its flags in GM.
};

// Runs on `pipe` once that pipe's earlier work is done.
struct CrossCoreSet {
  Pipe pipe = Pipe::kFix;
  std::uint8_t id = 0;
  CrossCoreScope scope = CrossCoreScope::kGroup;
  std::int16_t to = 0;  // For kOneCore: an index into Workload::programs.
};

// Blocks the scalar unit until the core's counter is above zero, and takes one off.
struct CrossCoreWait {
  std::uint8_t id = 0;
  std::optional<std::int16_t> from{};  // The one core whose kOneCore flag it takes.
};

// On an AIV: the scalar unit checks that the slot is free and waits for its previous message to be out; MTE3 then
// writes this one, behind its earlier stores. Filling the message in is ScalarWork.
struct PostMessage {
  GmRegion slot;
  bool quit = false;
  bool in_ssbuffer = false;  // The scalar unit stores it in the group's own buffer, and `slot` only names its place.
};

// On an AIC: the scalar unit polls the slot until the next message of AIV `lane` is there, then reads and frees it.
// Decoding it is ScalarWork.
struct ReceiveMessage {
  GmRegion slot;
  std::uint8_t lane = 0;
  bool in_ssbuffer = false;
};

using Instruction =
    std::variant<ScalarWork, CopyIn, CopyOut, LoadData, Mmad, Fixpipe, FixpipeToUb, VectorOp, SetFlag, WaitFlag,
                 PipeBarrier, CrossCoreSet, CrossCoreWait, PostMessage, ReceiveMessage, CopyToL1>;

}  // namespace cubesim
