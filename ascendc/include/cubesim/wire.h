// What a recorded program tells cubesim, and what it is answered. Each message is a Header and then its bytes.
// No message has padding, so equal calls have equal bytes.
#pragma once

#include <cstdint>

namespace cubesim::wire {

inline constexpr int kChannel = 3;  // The file descriptor.

using Int = std::int32_t;
using Long = std::int64_t;
using TextId = Int;  // Texts are numbered from 1, as they are sent.

enum class Memory : Int { kL1, kL0A, kL0B, kL0C, kBiasTable, kUb, kFixpipeTable, kNone };
enum class Pipe : Int { kScalar, kMte2, kMte1, kM, kFix, kVector, kMte3, kAll };
enum class Type : Int { kFp16, kBf16, kFp32, kHf32, kInt8, kFp8, kHif8, kInt32, kInt4, kFp4 };
enum class Kind : Int { kUnknown, kCube, kVector, kMixedWithOneAiv, kMixed };

enum class Tag : Int {
  kText,
  kProblem,
  kTilingQuestion,
  kLaunch,
  kRepeat,
  kAllocation,
  kBlock,
  kLaunchEnd,
  kReadBack,
  kTransfer,
  kMove,
  kMmad,
  kVector,
  kFlag,
  kBarrier,
  kCrossCoreFlag,
  kMeeting,
  kMutex,
  kL0Flags,
  kControl,
  kScalarAccesses,
  kProduct
};

struct Header {
  Tag tag;
  TextId file;
  Int line;
  Int is_implicit;  // A flag or barrier that the API adds by itself.
};

// The first answer, sent before any question.
struct ChipFacts {
  Long memory_size[6];  // By Memory.
  Long l2_size, hbm_size;
  Long aics, aivs;
  Long architecture;
  Long records_aics, records_aivs;  // A program that is compiled for each kind of core runs once for each.
};

struct Text {
  static constexpr Tag kTag = Tag::kText;
  Int length;  // That many bytes follow.
};

struct Problem {
  static constexpr Tag kTag = Tag::kProblem;
  enum class Severity : Int { kWarning, kRefusal, kFault, kLastSeen };
  Severity severity;
  TextId text;
};

// What one core of a kernel did when it was tried.
struct Trial {
  Kind declared;
  Int has_cube_work, has_vector_work;
};

struct Launch {
  static constexpr Tag kTag = Tag::kLaunch;
  TextId name;
  Int blocks;
  Trial trial;
};  // Answered with a Kind.

struct Repeat {
  static constexpr Tag kTag = Tag::kRepeat;
  Int launch;  // Counted over the Launch messages.
};

struct Allocation {
  static constexpr Tag kTag = Tag::kAllocation;
  Int number;
  TextId name;  // Of the kernel's parameter that points into it, or 0.
  Long size;
};

// The calls that follow are this core's.
struct Block {
  static constexpr Tag kTag = Tag::kBlock;
  Int block;
  Int lane;  // -1 for the AIC.
};

struct LaunchEnd {
  static constexpr Tag kTag = Tag::kLaunchEnd;
  Int unused;
};

// The host copies from GM, so it may now check results that were never computed.
struct ReadBack {
  static constexpr Tag kTag = Tag::kReadBack;
  Int unused;
};

struct Span {
  Memory memory = Memory::kNone;
  Int offset = 0;
  Int size = 0;
};

struct Address {
  Long offset = 0;
  Int allocation = -1;
  std::int16_t type = 0;
  std::int16_t bypasses_l2 = 0;
};

struct Transfer {
  static constexpr Tag kTag = Tag::kTransfer;
  Address gm;
  Long rows, row_bytes, stride;
  Span local, scale;
  Int to_gm, nd_to_nz, is_atomic, unit_flag;
};

// Between two memories of a core. With no source, it fills the target with a value.
struct Move {
  static constexpr Tag kTag = Tag::kMove;
  Span target, source, scale;
  Int unit_flag;
};

struct Mmad {
  static constexpr Tag kTag = Tag::kMmad;
  Int m, n, k;
  Type type;
  Int a, b, c, bias;  // Offsets. The bias's is -1 without one.
  Int accumulates, unit_flag;
};

struct Vector {
  static constexpr Tag kTag = Tag::kVector;
  TextId function;  // Its call in cubesim's table of vector instructions.
  Type type;
  Int repeats;
  Span target, source, second_source;
};

struct Flag {
  static constexpr Tag kTag = Tag::kFlag;
  Pipe from, to;
  Int id, waits;
};

struct Barrier {
  static constexpr Tag kTag = Tag::kBarrier;
  Pipe pipe;
};

struct CrossCoreFlag {
  static constexpr Tag kTag = Tag::kCrossCoreFlag;
  Pipe pipe;
  Int id, among_all, waits;
};

// A wait at a place ends once every core that ever signals there has done so.
struct Meeting {
  static constexpr Tag kTag = Tag::kMeeting;
  Long place;
  Int id, waits;
  Pipe pipe;
  Int unused = 0;
};

struct Mutex {
  static constexpr Tag kTag = Tag::kMutex;
  Pipe pipe;
  Int id, locks;
};

// The flags for L0 that a TPipe sets at its start and waits for at its end, on behalf of any Matmul object.
struct L0Flags {
  static constexpr Tag kTag = Tag::kL0Flags;
  Int waits;
};

// A call that only sets a register.
struct Control {
  static constexpr Tag kTag = Tag::kControl;
  Int unused;
};

// A run of GetValue or SetValue calls of one line.
struct ScalarAccesses {
  static constexpr Tag kTag = Tag::kScalarAccesses;
  Long count;
  Long cache_misses;  // Of those to GM.
  Span span;          // Covers those to UB.
  Int writes;
};

struct Form {
  Type type = Type::kFp32;
  Int is_nz = 0, is_transposed = 0;
};

// A field of 0 or less is left to be chosen.
struct Tiling {
  Int cores, block_m, block_n, block_k, base_m, base_n, base_k;
  Int step_m, step_n, step_ka, step_kb, depth_a1, depth_b1, db_l0a, db_l0b, db_l0c;
  Int order;  // 1 for M first, 2 for N first.
};

struct TilingQuestion {
  static constexpr Tag kTag = Tag::kTilingQuestion;
  Int m, n, k;
  Form a, b, c, bias;
  Int has_bias, has_scales, may_split_k;
  Int l1_size, l0c_size, ub_size_for_c;
  Tiling given;
};  // Answered with a Tiling, which has no cores if nothing fits.

// What a Matmul object's type and tiling fix.
struct MatmulSetup {
  enum class Mode : Int { kCubeOnly, kKfc, kDualMaster };
  Mode mode;
  Int is_mdl, uses_unit_flag, preload, staggers_k, is_constant, shares_a, shares_b, keeps_shared;
  Form a, b, c, bias;
  Tiling tiling;
};

struct Matrix {
  Address gm;
  Long pitch = 0;  // In elements: of a row in ND, and a strip's height in NZ.
};

// A call of a Matmul object.
struct Product {
  static constexpr Tag kTag = Tag::kProduct;
  enum class Verb : Int {
    kRegister,
    kNotice,  // It only costs a message.
    kIterateAll,
    kIterateAsync,  // Every tile goes to a workspace.
    kIterate,
    kStoreTile,
    kTakeTile,  // After kIterateAsync.
    kAwait
  };
  Matrix a, b, c, bias, scales;
  MatmulSetup setup;
  Verb verb;
  Int object, m, n, k;
  Int tile;  // Its number in the block, for the verbs that are about one.
  Int is_atomic, is_sequential, signals, waits;
  Span local;  // Where C goes, if to UB.
};

}  // namespace cubesim::wire
