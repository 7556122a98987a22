// A scenario as values. An empty optional was left out by the user; plan() fills it in.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cubesim/models/chip/chip.h"
#include "cubesim/models/errors.h"

namespace cubesim::released {

enum class Format : std::uint8_t { kNd, kNz };
enum class Axis : std::uint8_t { kM, kN };

struct Operand {
  DType dtype = DType::kFp16;
  Format format = Format::kNd;
  bool transpose = false;  // Never for C.
  bool bypasses_l2 = false;
};

struct Mnk {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  bool operator==(const Mnk&) const = default;
};

struct Tiling {
  std::optional<std::int64_t> cores;
  std::optional<Mnk> single_core;
  std::optional<Mnk> base;
  std::optional<std::int64_t> step_m, step_n, step_ka, step_kb;
  std::optional<std::int64_t> depth_a1, depth_b1;
  std::optional<std::int64_t> db_l0a, db_l0b, db_l0c;
  std::optional<Axis> iterate_order;

  bool operator==(const Tiling&) const = default;
};

enum class Mode : std::uint8_t { kCubeOnly, kKfc, kDualMaster };
enum class IbShare : std::uint8_t { kNone, kA, kB, kAb };
enum class Iterate : std::uint8_t { kAll, kTile };
enum class Preload : std::uint8_t { kOff, kM, kN, kNextBlock };  // kNextBlock is `preload: true`.
enum class Epilogue : std::uint8_t { kNone, kGelu, kLeakyRelu, kAdd };

struct L2Tiling {
  enum class Form : std::uint8_t { kOff, kOptimizer, kBlock, kRounds };
  Form form = Form::kOff;
  std::int64_t along_m = 1;  // kBlock: tiles in an L2 block. kRounds: parts of C.
  std::int64_t along_n = 1;

  bool operator==(const L2Tiling&) const = default;
};

struct Swizzle {
  std::int64_t offset = 1;
  std::int64_t direction = 0;

  bool operator==(const Swizzle&) const = default;
};

struct Schedule {
  std::optional<std::string> template_name;  // One of template_names().
  Mode mode = Mode::kCubeOnly;
  std::int64_t aiv_per_aic = 2;
  IbShare ibshare = IbShare::kNone;
  Iterate iterate = Iterate::kAll;
  bool async = false;
  bool k_stagger = false;
  L2Tiling l2_tiling;
  std::optional<Swizzle> swizzle;
  std::optional<bool> unit_flag;
  bool constant_tiling = false;
  Preload preload = Preload::kOff;
  Epilogue epilogue = Epilogue::kNone;

  bool operator==(const Schedule&) const = default;
};

// The `matmul`, `tiling` and `schedule` sections.
struct MatmulSpec {
  Mnk shape;
  std::int64_t batch = 1;
  Operand a, b, c;
  std::optional<DType> bias;
  Tiling tiling;
  Schedule schedule;
};

enum class Sharing : std::uint8_t { kPartitioned, kSameOrder, kRotated };

struct CopySpec {
  CoreKind unit = CoreKind::kAic;
  std::optional<std::int64_t> cores;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  DType dtype = DType::kFp16;
  bool bypasses_l2 = false;
  std::int64_t tile_rows = 0;
  std::int64_t tile_cols = 0;
  Sharing sharing = Sharing::kPartitioned;
  std::int64_t repeats = 1;
  std::int64_t column_groups = 1;
};

// A user's own programs: `kernel` is a block of text in the kernel language.
struct KernelSpec {
  std::string text;
  Location start;  // Of the text's first character; `column` is also the indentation of its later lines, plus one.
};

struct InitialL2 {
  bool warm = false;
  std::vector<std::string> tensors;  // Names of the tensors that were just read.
};

enum class Confidence : std::uint8_t { kHigh, kMedium, kLow };

struct Measured {
  std::map<std::string, double> figures;  // By the keys of the result's summary.
  std::string source;
  Confidence confidence = Confidence::kMedium;
  std::string group;
  std::string note;
};

// Where each key was written, so that an error found long after reading can still name its line.
struct SourceMap {
  Location document;
  std::map<std::string, Location> keys;  // By dotted path, such as "tiling.base".

  // The key's place, or else its nearest written parent's, or else the document's.
  [[nodiscard]] Location find(std::string key) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& problem, const std::string& remedy) const;
};

struct Scenario {
  std::string name;
  std::string description;
  Chip chip;
  InitialL2 l2;
  std::variant<MatmulSpec, CopySpec, KernelSpec> workload;
  std::optional<Measured> measured;
  SourceMap source;
};

}  // namespace cubesim::released
