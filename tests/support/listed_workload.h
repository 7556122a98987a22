// Workloads written out instruction by instruction.
#pragma once

#include <vector>

#include "models/isa/workload.h"

namespace cubesim {

inline CoreProgram listed(CoreId core, std::vector<Instruction> instructions) {
  return {core, [instructions = std::move(instructions)](InstructionSink& sink) {
            for (const Instruction& instruction : instructions) sink.emit_any(instruction);
          }};
}

inline CoreId aic_number(int index) { return {CoreKind::kAic, index, index, 0}; }
inline CoreId aiv_number(int index) { return {CoreKind::kAiv, index, index / 2, index % 2}; }

// 4096 rows of 4 KiB: 16 MiB.
inline Tensor wide_tensor() { return {.name = "x", .rows = 4096, .cols = 2048}; }

// `rows` rows of `width`, from the given row and byte of a wide_tensor().
inline GmRegion wide_rows(int first_row, int rows, Bytes width = 512_B, Bytes column = {}) {
  return {.rows = rows, .offset = 4_KiB * first_row + column, .row_bytes = width, .stride = 4_KiB};
}

inline CopyIn copy_to_l1(const GmRegion& region) { return {region, {Buffer::kL1, {}, region.size()}}; }
inline CopyOut copy_from_ub(const GmRegion& region) { return {{Buffer::kUb, {}, region.size()}, region}; }

}  // namespace cubesim
