#include "models/blocks/capacity.h"

#include <fmt/format.h>

#include <cstdint>

namespace cubesim {

std::string exact_size_text(Bytes size) {
  constexpr std::int64_t kKiB = (1_KiB).count;
  return size.count % kKiB == 0 ? fmt::format("{} KiB", size.count / kKiB) : fmt::format("{} B", size.count);
}

void check_fits_hbm(double bytes, const Chip& chip, const std::string& key, const SourceMap& source) {
  const auto capacity = static_cast<double>(chip.hbm_size.count);
  if (bytes <= capacity) return;
  constexpr auto kGiB = static_cast<double>((1024_MiB).count);
  source.refuse(key,
                fmt::format("the tensors take {:.5g} GiB, but the {} has {:.5g} GiB of HBM", bytes / kGiB, chip.name,
                            capacity / kGiB),
                "Use smaller ones, or a what-if chip with a larger hbm_gib");
}

}  // namespace cubesim
