#include "models/scenario/steps/stand_in.h"

#include <algorithm>

namespace cubesim {

Workload stand_in(const std::vector<Streamed>& tensors, Bytes l2_size) {
  constexpr Bytes kPiece = 32_KiB;
  Workload workload;
  if (tensors.empty()) return workload;
  Bytes total;
  for (const auto& [size, is_written] : tensors) {
    workload.tensors.push_back({is_written ? "out" : "in", 1, size.count, DType::kInt8});
    total += size;
  }

  // Only the end of a long stream stays in L2.

  const double skipped = std::max(0.0, 1 - 1.125 * ratio(l2_size, total));
  const std::int64_t rounds = ceil_div(std::ranges::max(tensors).size.count, kPiece.count);
  const auto program = [=](InstructionSink& sink) {
    for (auto round = static_cast<std::int64_t>(skipped * static_cast<double>(rounds)); round < rounds; ++round) {
      for (TensorId tensor = 0; tensor < std::ssize(tensors); ++tensor) {
        const std::int64_t pieces = ceil_div(tensors[tensor].size.count, kPiece.count);
        if ((round + 1) * pieces / rounds == round * pieces / rounds) continue;
        const Bytes offset = kPiece * (round * pieces / rounds);
        const Bytes size = std::min(kPiece, tensors[tensor].size - offset);
        const GmRegion region{tensor, 1, offset, size, size};
        const LocalSpan buffer{Buffer::kUb, 0_B, size};
        tensors[tensor].is_written ? sink.emit(CopyOut{buffer, region}) : sink.emit(CopyIn{region, buffer});
      }
    }
  };
  workload.programs.push_back({{CoreKind::kAiv}, program});
  workload.estimated_instructions = std::min(total, l2_size).count / kPiece.count;
  return workload;
}

}  // namespace cubesim
