#include "plots/text/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

std::string path_share(const Result& result, Microseconds time) {
  return fmt::format("{:.0f}%", 100 * ratio(time, result.duration()));
}

std::string memory_detail(const Result& result, Cause largest) {
  switch (largest) {
    case Cause::kHbm:
      return fmt::format("waiting for HBM, which runs at {:.0f}% of its peak", result.summary["hbm_bw_usage_pct"]);
    case Cause::kL2:
      return fmt::format("waiting for L2, which runs at {:.0f}% of its peak", result.summary["l2_bw_usage_pct"]);
    case Cause::kAddressConflict:
      return "waiting for addresses that another core is fetching or using";
    default:
      return "the core's own port";
  }
}

std::string memory_limit(const Result& result, Cause mover) {
  const std::array parts{mover, Cause::kHbm, Cause::kL2, Cause::kAddressConflict};
  Microseconds total;
  for (const Cause part : parts) total += path_time(result, part);
  const Cause largest = std::ranges::max(parts, {}, [&](Cause part) { return path_time(result, part); });
  return fmt::format("Bound by memory ({}): {} GM takes {} of the time, and the largest part of that is {}.",
                     name_of(mover), mover == Cause::kMte2 ? "loading from" : "storing to", path_share(result, total),
                     memory_detail(result, largest));
}

// The cause that moved furthest in the direction of the whole difference.
std::string largest_path_change(const Result& baseline, const Result& other) {
  const bool faster = other.duration() < baseline.duration();
  const Cause cause = std::ranges::max(kCauses, {}, [&](Cause each) {
    return (path_time(baseline, each) - path_time(other, each)) * (faster ? 1 : -1);
  });
  return fmt::format(" On the critical path, the time spent {} {} from {} to {}.", meaning_of(cause),
                     faster ? "falls" : "rises", to_text(path_time(baseline, cause)), to_text(path_time(other, cause)));
}

std::string traffic_change(const Result& baseline, const Result& other) {
  const auto asked = [](const Result& result) {
    return Bytes{std::llround(result.summary["gm_to_l1_bytes"] + result.summary["gm_to_ub_bytes"])};
  };
  std::string text = asked(baseline) == asked(other) ? fmt::format(" The cores load the same {}", to_text(asked(other)))
                                                     : fmt::format(" The cores load {} instead of {}",
                                                                   to_text(asked(other)), to_text(asked(baseline)));
  const Bytes before = baseline.counters.hbm_read;
  const Bytes after = other.counters.hbm_read;
  if (std::abs(ratio(after - before, std::max(before, after))) > 0.01) {
    text += fmt::format(", and HBM supplies {} instead of {}", to_text(after), to_text(before));
  }
  return asked(baseline) + asked(other) > 0_B ? text + '.' : "";
}

}  // namespace

std::string_view meaning_of(Cause cause) {
  return PerCause<std::string_view>{
      {"launching the task", "running scalar code", "loading from GM", "moving operands from L1 to L0", "multiplying",
       "storing results from L0C", "computing on the vector unit", "storing to GM", "waiting for HBM", "waiting for L2",
       "waiting for an address in use by another core", "passing messages", "passing flags"}}[cause];
}

std::string limit_sentence(const Result& result) {
  const auto* found = std::ranges::find(kCauses, result.summary.bound, [](Cause cause) { return name_of(cause); });
  const Cause bound = found == kCauses.end() ? Cause::kLaunch : *found;
  const std::string share = path_share(result, path_time(result, bound));
  switch (bound) {
    case Cause::kMte2:
    case Cause::kFixpipe:
    case Cause::kMte3:
      return memory_limit(result, bound);
    case Cause::kMac:
      return fmt::format(
          "Bound by the cube (mac): multiplying takes {} of the time, and the chip reaches {:.0f}% of "
          "its peak arithmetic.",
          share, result.summary["cube_utilization_pct"]);
    case Cause::kLaunch:
      return fmt::format(
          "Bound by the launch: the kernel is so short that starting and ending it takes {} of the time.", share);
    default:
      return fmt::format("Bound by {}: {} takes {} of the time.", name_of(bound), meaning_of(bound), share);
  }
}

std::string difference_sentences(const Result& baseline, const Result& other, std::string_view name) {
  const double gain = gain_over(baseline, other);
  if (change_text(gain) == change_text(0)) return fmt::format("{} takes the same time as the baseline.", name);
  return fmt::format("{} takes {} {} time than the baseline.", name, percent_text(std::abs(gain)),
                     gain > 0 ? "less" : "more") +
         largest_path_change(baseline, other) + traffic_change(baseline, other);
}

}  // namespace cubesim
