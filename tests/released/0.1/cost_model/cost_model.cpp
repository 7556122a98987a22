// cubesim as a kernel compiler's cost model: it prices tilings of a Matmul, and then instructions of its own.
#include <cubesim/cubesim.h>

#include <iostream>

namespace {

namespace cs = cubesim;

void price_tilings(const cs::Chip& chip) {
  for (const cs::Mnk base : {cs::Mnk{64, 64, 64}, cs::Mnk{128, 128, 64}, cs::Mnk{128, 256, 64}}) {
    const cs::MatmulSpec matmul{.shape = {1024, 1024, 1024}, .tiling = {.base = base}};
    const cs::Result result = cs::predict({.chip = chip, .workload = matmul});
    std::cout << "base " << base.m << 'x' << base.n << 'x' << base.k << ": " << result.duration().count
              << " us, bound by " << result.summary.bound << '\n';
  }
}

// One AIV streams a tensor through `slots` buffers in UB, and takes the exponential of each piece.
cs::Workload streamed_exp(int slots, bool wait_for_data) {
  constexpr int kPieces = 64;
  constexpr cs::Bytes kPiece{32768};
  const auto program = [=](cs::InstructionSink& sink) {
    for (int piece = 0; piece < kPieces; ++piece) {
      const auto slot = static_cast<std::uint8_t>(piece % slots);
      const cs::LocalSpan buffer{cs::Buffer::kUb, kPiece * slot, kPiece};
      if (piece >= slots) sink.emit(cs::WaitFlag{cs::Pipe::kVector, cs::Pipe::kMte2, slot});
      sink.emit(cs::CopyIn{.source = {.offset = kPiece * piece, .row_bytes = kPiece}, .target = buffer});
      if (wait_for_data) {
        sink.emit(cs::SetFlag{cs::Pipe::kMte2, cs::Pipe::kVector, slot});
        sink.emit(cs::WaitFlag{cs::Pipe::kMte2, cs::Pipe::kVector, slot});
      }
      sink.emit(cs::VectorOp{.function = cs::VectorFunction::kExp, .target = buffer, .source = buffer});
      if (piece + slots < kPieces) sink.emit(cs::SetFlag{cs::Pipe::kVector, cs::Pipe::kMte2, slot});
    }
  };
  return {.tensors = {{.name = "x", .rows = kPieces, .cols = kPiece.count / 4, .dtype = cs::DType::kFp32}},
          .programs = {{{.kind = cs::CoreKind::kAiv}, program}}};
}

}  // namespace

int main() {
  const cs::Chip chip = cs::builtin_chip("Ascend910B1");
  price_tilings(chip);
  for (const int slots : {1, 2}) {
    const cs::Result result = cs::predict(chip, streamed_exp(slots, true), {.check_ordering = true});
    std::cout << slots << (slots == 1 ? " slot: " : " slots: ") << result.duration().count << " us\n";
  }
  try {
    cs::predict(chip, streamed_exp(2, false), {.check_ordering = true});
  } catch (const cs::KernelFault& fault) {
    std::cout << "Without the forward flag:\n" << fault.what() << '\n';
  }
}
