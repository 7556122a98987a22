// What a Matmul template is. Each is one file in templates/ and one line in template.cpp.
#pragma once

#include <memory>
#include <string_view>

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

class CubeCore;

// A template's code on one AIC.
class CubeLoop {
 public:
  virtual ~CubeLoop() = default;

  virtual void start() = 0;
  // `following` is the core's next block, where the kernel can know it.
  virtual void run(const Block& block, const std::optional<Block>& following) = 0;
  virtual void finish() = 0;
};

struct Template {
  std::string_view name;
  Staging staging = Staging::kChunks;
  // Part of the Ascend C Matmul API, which has the mixed modes and a tiling that may be read at run time.
  bool is_library = false;
  ScalarCosts Chip::*costs = nullptr;
  ScalarCosts Chip::*constant_costs = nullptr;
  // Fills in the template's defaults, refuses what it cannot do, and turns off what has no effect.
  // `given` is the tiling as the user wrote it.
  void (*settle)(MatmulJob& job, const Tiling& given, Findings& findings) = nullptr;
  std::unique_ptr<CubeLoop> (*make_loop)(CubeCore& core) = nullptr;
};

// Null if there is none of that name.
const Template* find_template(std::string_view name);

}  // namespace cubesim
