// What the host can ask about the chip. The answers come from cubesim's chip file.
#pragma once

// Host code counts on the vendor's header to include these.
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "cubesim/prelude.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_93,
  ASCEND910_95 = ASCEND950
};

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAic() const { return cubesim::recorder::chip().aics; }
  uint32_t GetCoreNumAiv() const { return cubesim::recorder::chip().aivs; }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumVector() const { return 0; }
  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }
  SocVersion GetSocVersion() const { return __NPU_ARCH__ == 2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950; }

  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t aics, uint32_t aivs) const {
    return aics == 0 || aivs < aics ? slices : cubesim::recorder::ceil_div(slices, aivs / aics);
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t aics, uint32_t aivs) const {
    return CalcTschNumBlocks(slices, aics, aivs);
  }

  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
    using cubesim::wire::Memory;
    const cubesim::wire::ChipFacts& chip = cubesim::recorder::chip();
    const auto of = [&](Memory own) { return chip.memory_size[static_cast<int>(own)]; };
    const int64_t sizes[] = {of(Memory::kL0A),       of(Memory::kL0B),
                             of(Memory::kL0C),       of(Memory::kL1),
                             chip.l2_size,           of(Memory::kUb),
                             chip.hbm_size,          2048,
                             of(Memory::kBiasTable), 0};
    size = sizes[static_cast<int>(memory)];
  }
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*soc_version*/ = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc
