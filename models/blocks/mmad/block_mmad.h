// The loop that multiplies one block of a product on an AIC: from GM through L1 and L0 to its finished tiles.
#pragma once

#include <memory>
#include <optional>

#include "models/blocks/mmad/cube_core.h"

namespace cubesim {

class BlockMmad {
 public:
  virtual ~BlockMmad() = default;
  virtual void start() = 0;
  // `following` is the core's next block, where the kernel can know it.
  virtual void run(const Block& block, const std::optional<Block>& following) = 0;
  virtual void finish() = 0;
};

// The vendor's ways to do it. The core must outlive them.
std::unique_ptr<BlockMmad> make_single_mmad(CubeCore& core);  // For one block of one tile and one K step.
std::unique_ptr<BlockMmad> make_double_buffered_loop(CubeCore& core);
std::unique_ptr<BlockMmad> make_norm_loop(CubeCore& core);
std::unique_ptr<BlockMmad> make_mdl_loop(CubeCore& core);
std::unique_ptr<BlockMmad> make_catlass_loop(CubeCore& core);
std::unique_ptr<BlockMmad> make_panel_loop(CubeCore& core);  // It holds the input that `order` names.

}  // namespace cubesim
