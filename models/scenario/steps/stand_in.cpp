#include "models/scenario/steps/stand_in.h"

#include <algorithm>
#include <numeric>

namespace cubesim {

Workload stand_in(const std::vector<Bytes>& inputs, Bytes output, Bytes l2_size) {
  constexpr Bytes kPiece = 32_KiB;
  std::vector<Bytes> sizes = inputs;
  if (output > 0_B) sizes.push_back(output);
  Workload workload;
  if (sizes.empty()) return workload;
  for (const Bytes size : sizes) workload.tensors.push_back({"in", 1, size.count, DType::kInt8});
  if (output > 0_B) workload.tensors.back().name = "out";

  // Only the end of a long stream stays in L2.
  const Bytes total = std::accumulate(sizes.begin(), sizes.end(), 0_B);
  const double skipped = std::max(0.0, 1 - 1.125 * ratio(l2_size, total));
  const std::int64_t rounds = ceil_div(std::ranges::max(sizes).count, kPiece.count);
  const auto program = [=, reads = std::ssize(inputs)](InstructionSink& sink) {
    for (auto round = static_cast<std::int64_t>(skipped * static_cast<double>(rounds)); round < rounds; ++round) {
      for (TensorId tensor = 0; tensor < std::ssize(sizes); ++tensor) {
        const std::int64_t pieces = ceil_div(sizes[tensor].count, kPiece.count);
        if ((round + 1) * pieces / rounds == round * pieces / rounds) continue;
        const Bytes offset = kPiece * (round * pieces / rounds);
        const Bytes size = std::min(kPiece, sizes[tensor] - offset);
        const GmRegion region{tensor, 1, offset, size, size};
        const LocalSpan buffer{Buffer::kUb, 0_B, size};
        tensor < reads ? sink.emit(CopyIn{region, buffer}) : sink.emit(CopyOut{buffer, region});
      }
    }
  };
  workload.programs.push_back({{CoreKind::kAiv}, program});
  workload.estimated_instructions = std::min(total, l2_size).count / kPiece.count;
  return workload;
}

}  // namespace cubesim
