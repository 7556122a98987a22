#include "plots/units_text.h"

#include <fmt/format.h>

#include <cmath>

namespace cubesim {

std::string to_text(Bytes size) {
  if (size >= 1024_MiB) return fmt::format("{:.2f} GiB", ratio(size, 1024_MiB));
  if (size >= 1_MiB) return fmt::format("{:.2f} MiB", ratio(size, 1_MiB));
  if (size >= 1_KiB) return fmt::format("{:.2f} KiB", ratio(size, 1_KiB));
  return fmt::format("{} B", size.count);
}

std::string to_text(Microseconds time) { return fmt::format("{:.2f} us", time.count); }

std::string to_text(const Figure& figure) {
  if (figure.key.ends_with("_us")) return to_text(Microseconds{figure.value});
  if (figure.key.ends_with("_bytes")) return to_text(Bytes{std::llround(figure.value)});
  if (figure.key.ends_with("_pct")) return percent_text(figure.value / 100);
  if (figure.key.ends_with("_rate")) return percent_text(figure.value);
  return fmt::format("{:.{}f}", figure.value, figure.whole ? 0 : 3);
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string change_text(double share) {
  return std::abs(share) < 0.0005 ? "0.0%" : fmt::format("{:+.1f}%", 100 * share);
}

}  // namespace cubesim
