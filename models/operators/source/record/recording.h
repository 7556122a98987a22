// What a program's kernels did, call by call.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "ascendc/include/cubesim/wire.h"
#include "models/isa/workload.h"

namespace cubesim::ascendc {

using Product = wire::Product;  // In a Launch, each address's `allocation` is its TensorId.
using Verb = wire::Product::Verb;
using MatmulMode = wire::MatmulSetup::Mode;

// A call that is made many times is stored once, without its offset in GM.
struct Call {
  int line = 0;
  std::variant<Instruction, wire::Control, wire::ScalarAccesses, wire::L0Flags, wire::Meeting, wire::Mutex,
               std::shared_ptr<const Product>>
      what;

  template <typename Wanted>
  [[nodiscard]] const Wanted* instruction() const {
    return std::get_if<Wanted>(std::get_if<Instruction>(&what));
  }
  [[nodiscard]] const Product* product() const {
    const auto* held = std::get_if<std::shared_ptr<const Product>>(&what);
    return held != nullptr ? held->get() : nullptr;
  }
};

using CallId = std::uint32_t;  // An index into Launch::calls.

// What one core does for one block.
struct Stream {
  std::vector<CallId> calls;
  std::vector<Bytes> offsets;  // One for each of them that has a region in GM.
};

inline constexpr int kAicLane = -1;

struct BlockStreams {
  std::array<Stream, 3> streams;

  Stream& operator[](int lane) { return streams.at(lane + 1); }
  const Stream& operator[](int lane) const { return streams.at(lane + 1); }
};

struct Launch {
  std::string name;
  wire::Kind kind = wire::Kind::kUnknown;
  std::int64_t times = 0;
  std::vector<Tensor> tensors;
  std::vector<Call> calls;
  std::vector<BlockStreams> blocks;
};

struct Recording {
  wire::ChipFacts facts{};  // All that the program was told of the chip.
  std::shared_ptr<const SourceText> source;
  std::vector<Launch> launches;  // The different ones, in the order of their first time.
  std::vector<std::string> warnings;
};

inline GmRegion* gm_region_of(Instruction& instruction) {
  if (auto* copy = std::get_if<CopyIn>(&instruction)) return &copy->source;
  if (auto* copy = std::get_if<CopyOut>(&instruction)) return &copy->target;
  auto* fixpipe = std::get_if<Fixpipe>(&instruction);
  return fixpipe != nullptr ? &fixpipe->target : nullptr;
}

}  // namespace cubesim::ascendc
