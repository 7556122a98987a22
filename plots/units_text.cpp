#include "plots/units_text.h"

#include <fmt/core.h>

namespace cubesim {

std::string to_text(Bytes size) {
  if (size >= 1024_MiB) return fmt::format("{:.2f} GiB", ratio(size, 1024_MiB));
  if (size >= 1_MiB) return fmt::format("{:.2f} MiB", ratio(size, 1_MiB));
  if (size >= 1_KiB) return fmt::format("{:.2f} KiB", ratio(size, 1_KiB));
  return fmt::format("{} B", size.count);
}

}  // namespace cubesim
