// The values of `schedule.template`: which loop each runs, and under what rules.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "models/blocks/mmad/block_mmad.h"
#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

struct Template {
  std::string_view name;
  std::string_view title;
  Staging staging = Staging::kChunks;
  // Part of the Ascend C Matmul API, which has the mixed modes and a tiling that may be read at run time.
  bool is_library = false;
  // Fills in the template's defaults, refuses what it cannot do, and turns off what has no effect.
  // `given` is the tiling as the user wrote it.
  void (*settle)(MatmulJob& job, const Tiling& given, Findings& findings) = nullptr;
  std::unique_ptr<BlockMmad> (*make_loop)(const MatmulJob& job, CubeCore& core) = nullptr;
};

std::span<const Template> templates();
Names template_names();  // Theirs, and `library`, which picks among kernels of its own.

}  // namespace cubesim
