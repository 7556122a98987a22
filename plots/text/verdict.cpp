#include "plots/text/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <vector>

#include "plots/figures.h"
#include "plots/text/explanation.h"
#include "plots/text/line_rows.h"
#include "plots/text/step_rows.h"

namespace cubesim {
namespace {

constexpr double kShareWorthNaming = 0.05;

std::string path_share(const Result& result, Microseconds time) {
  return fmt::format("{:.0f}%", 100 * ratio(time, result.duration()));
}

// A pipe's time on the critical path.
class Transfers {
 public:
  Transfers(const Result& result, Cause port)
      : result_(result), pipe_(mover_of(port).value()), port_(path_time(result, port)) {
    // The path knows the pipe of each wait. What those waits were made of is known for the run as a whole.
    PerWait<Cycles> run{};
    for (const auto& tensor : result.counters.waits_by_tensor) {
      for (const Wait wait : kWaits) run[wait] += tensor[pipe_][wait];
    }
    const Cycles all = std::accumulate(run.begin(), run.end(), Cycles{}) - run[Wait::kAddressConflict];
    for (const Wait wait : kWaits) waits_[wait] = (on_path(Cause::kHbm) + on_path(Cause::kL2)) * ratio(run[wait], all);
    waits_[Wait::kAddressConflict] = on_path(Cause::kAddressConflict);
  }

  [[nodiscard]] Microseconds on_path(Cause wait) const {
    return result_.counters.critical_waits[pipe_][wait] / result_.scenario.chip.clock;
  }
  [[nodiscard]] Microseconds total() const {
    return port_ + on_path(Cause::kHbm) + on_path(Cause::kL2) + on_path(Cause::kAddressConflict);
  }
  [[nodiscard]] Microseconds time(std::optional<Wait> wait) const { return wait ? waits_[*wait] : port_; }
  // Empty if the port's own time is larger.
  [[nodiscard]] std::optional<Wait> largest() const {
    const Wait wait = std::ranges::max(kWaits, {}, [&](Wait one) { return waits_[one]; });
    return waits_[wait] > port_ ? std::optional(wait) : std::nullopt;
  }

  [[nodiscard]] std::string reason(std::optional<Wait> wait) const {
    if (!wait) return "the width of each core's own port";
    const Tensor& tensor = sufferer(*wait);
    const double hbm = result_.summary["hbm_bw_usage_pct"];
    switch (*wait) {
      case Wait::kHbmBandwidth:
        return fmt::format(
            "queueing for HBM's bandwidth, mostly with {}; over the whole task HBM runs at {:.0f}% of its peak",
            tensor.name, hbm);
      case Wait::kL2Bandwidth:
        return fmt::format("queueing for L2's bandwidth, mostly with {}", tensor.name);
      case Wait::kLatency:
        return fmt::format("latency, not bandwidth: too few bytes of {} are in flight to cover the trip to {}",
                           tensor.name, on_path(Cause::kHbm) > on_path(Cause::kL2) ? "HBM" : "L2");
      case Wait::kMisalignedRows:
        return fmt::format("misaligned rows: tiles of {}, whose rows are {} B apart, do not start on 512 B lines",
                           tensor.name, tensor.pitch().count);
      case Wait::kUnevenBanks:
        return fmt::format("an unlucky pitch: rows of {} are {} B apart, and so fall on few of L2's banks", tensor.name,
                           tensor.pitch().count);
      default:
        return fmt::format("waiting for addresses of {} that another core is fetching or using", tensor.name);
    }
  }

 private:
  [[nodiscard]] const Tensor& sufferer(Wait wait) const {
    const auto& waits = result_.counters.waits_by_tensor;
    const auto worst = std::ranges::max_element(waits, {}, [&](const auto& tensor) { return tensor[pipe_][wait]; });
    return result_.tensors.at(static_cast<std::size_t>(worst - waits.begin()));
  }

  const Result& result_;
  Pipe pipe_;
  Microseconds port_;
  PerWait<Microseconds> waits_{};
};

std::string resource_sentence(const Result& result, Cause bound) {
  if (mover_of(bound)) {
    const Transfers transfers(result, bound);
    const std::optional<Wait> largest = transfers.largest();
    return fmt::format("Bound by memory ({}): {} GM takes {} of the time. The largest part, {}, is {}.", name_of(bound),
                       bound == Cause::kMte2 ? "loading from" : "storing to", path_share(result, transfers.total()),
                       path_share(result, transfers.time(largest)), transfers.reason(largest));
  }
  const std::string share = path_share(result, path_time(result, bound));
  if (bound == Cause::kMac) {
    return fmt::format(
        "Bound by the cube (mac): multiplying takes {} of the time, and the chip reaches {:.0f}% of its peak "
        "arithmetic.",
        share, result.summary["cube_utilization_pct"]);
  }
  if (bound == Cause::kLaunch)
    return fmt::format("Bound by the launch: the kernel is so short that starting and ending it takes {} of the time.",
                       share);
  return fmt::format("Bound by {}: {} takes {} of the time.", name_of(bound), meaning_of(bound), share);
}

// A layout can be mended whatever the bound is.
std::string layout_sentences(const Result& result, Cause bound) {
  std::string text;
  for (const Cause port : {Cause::kMte2, Cause::kFixpipe, Cause::kMte3}) {
    const Transfers transfers(result, port);
    for (const Wait wait : {Wait::kMisalignedRows, Wait::kUnevenBanks}) {
      const bool is_named = port == bound && transfers.largest() == wait;
      if (is_named || ratio(transfers.time(wait), result.duration()) < kShareWorthNaming) continue;
      text +=
          fmt::format(" {} of the time goes to {}.", path_share(result, transfers.time(wait)), transfers.reason(wait));
    }
  }
  return text;
}

// More cores, or a more even split, only help a kernel that is bound by something that each core has for itself.
bool is_bound_inside_the_cores(const Result& result, Cause bound) {
  if (!mover_of(bound)) return bound != Cause::kLaunch;
  const std::optional<Wait> wait = Transfers(result, bound).largest();
  return !wait || wait == Wait::kLatency || wait == Wait::kMisalignedRows;
}

std::string idleness_sentences(const Result& result, Cause bound) {
  const bool on_aivs = bound == Cause::kVector || bound == Cause::kMte3 || !uses(result, CoreKind::kAic);
  const char* cores = on_aivs ? "AIVs" : "AICs";
  std::vector<Cycles> ends;
  for (const CoreCounters& core : result.counters.cores) {
    if ((core.core.kind == CoreKind::kAiv) == on_aivs) ends.push_back(core.end);
  }
  const auto used = static_cast<double>(ends.size());
  const int available = on_aivs ? result.scenario.chip.aivs : result.scenario.chip.aics;
  std::string text;
  if (used > 0 && used < (1 - 2 * kShareWorthNaming) * available)
    text = fmt::format(" {} of the {} {} are idle.", available - std::ssize(ends), available, cores);

  std::ranges::sort(ends, std::greater{});
  const auto tail = [&](std::size_t working) { return ratio(ends[0] - ends[working], result.counters.task_duration); };
  const auto wasted = [&](std::size_t working) { return tail(working) * (1 - static_cast<double>(working) / used); };
  std::size_t working = 0;
  for (std::size_t count = 1; count < ends.size(); ++count) {
    if (wasted(count) > wasted(working)) working = count;
  }
  if (working == 0 || wasted(working) < kShareWorthNaming) return text;
  return text + fmt::format(" The split is uneven: a last round, {:.0f}% of the time, has work for only {} of {} {}.",
                            100 * tail(working), working, ends.size(), cores);
}

}  // namespace

Cause bound_of(const Result& result) {
  const auto* found = std::ranges::find(kCauses, result.summary.bound, [](Cause cause) { return name_of(cause); });
  return found == kCauses.end() ? Cause::kLaunch : *found;
}

std::optional<Pipe> mover_of(Cause cause) {
  if (cause == Cause::kMte2) return Pipe::kMte2;
  if (cause == Cause::kFixpipe) return Pipe::kFix;
  return cause == Cause::kMte3 ? std::optional(Pipe::kMte3) : std::nullopt;
}

Cause limiting_cause(const Result& result) {
  const Cause bound = bound_of(result);
  if (!mover_of(bound) || result.list) return bound;
  const Transfers transfers(result, bound);
  const std::optional<Wait> wait = transfers.largest();
  if (wait == Wait::kAddressConflict) return Cause::kAddressConflict;
  if (wait == Wait::kL2Bandwidth) return Cause::kL2;
  const bool awaits_hbm = wait == Wait::kLatency && transfers.on_path(Cause::kHbm) > transfers.on_path(Cause::kL2);
  return wait == Wait::kHbmBandwidth || awaits_hbm ? Cause::kHbm : bound;
}

std::string limit_sentence(const Result& result) {
  const Cause bound = bound_of(result);
  std::string text =
      result.list ? steps_sentences(result) : resource_sentence(result, bound) + layout_sentences(result, bound);
  if (!result.list && is_bound_inside_the_cores(result, bound)) text += idleness_sentences(result, bound);
  text += line_sentence(result, limiting_cause(result), bound);
  const std::optional<Measured>& measured = result.scenario.measured;
  if (!measured || !measured->figures.contains("task_duration_us")) return text;
  const std::string doubt = measurement_doubt({measured->figures.at("task_duration_us")}, result.duration());
  return doubt.empty() ? text : text + " " + doubt;
}

std::string measurement_doubt(Microseconds measured, Microseconds predicted) {
  constexpr double kBeyondTheModel = 3;
  constexpr double kBeyondAnyTiling = 30;  // More than one core in place of all would cost.
  const double times = ratio(measured, predicted);
  if (times > kBeyondAnyTiling) {
    return fmt::format(
        "Silicon took {:.0f} times as long, which no tiling explains: look for a wrong unit, a slow path, or a wait "
        "for another stream.",
        times);
  }
  if (times > kBeyondTheModel)
    return fmt::format("Silicon took {:.1f} times as long, so it probably ran another kernel than this one.", times);
  if (times * kBeyondTheModel > 1) return "";
  return fmt::format(
      "Silicon was {:.1f} times as fast, far beyond the model's error: check the shape, the chip and the unit.",
      1 / times);
}

}  // namespace cubesim
