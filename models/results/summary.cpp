#include "models/results/summary.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace cubesim {
namespace {

struct PipeKeys {
  CoreKind kind;
  Pipe pipe;
  std::string_view time;
  std::string_view ratio;
};

constexpr std::array<PipeKeys, 9> kPipeKeys{{
    {CoreKind::kAic, Pipe::kM, "aic_mac_time_us", "aic_mac_ratio"},
    {CoreKind::kAic, Pipe::kScalar, "aic_scalar_time_us", "aic_scalar_ratio"},
    {CoreKind::kAic, Pipe::kMte1, "aic_mte1_time_us", "aic_mte1_ratio"},
    {CoreKind::kAic, Pipe::kMte2, "aic_mte2_time_us", "aic_mte2_ratio"},
    {CoreKind::kAic, Pipe::kFix, "aic_fixpipe_time_us", "aic_fixpipe_ratio"},
    {CoreKind::kAiv, Pipe::kVector, "aiv_vec_time_us", "aiv_vec_ratio"},
    {CoreKind::kAiv, Pipe::kScalar, "aiv_scalar_time_us", "aiv_scalar_ratio"},
    {CoreKind::kAiv, Pipe::kMte2, "aiv_mte2_time_us", "aiv_mte2_ratio"},
    {CoreKind::kAiv, Pipe::kMte3, "aiv_mte3_time_us", "aiv_mte3_ratio"},
}};

using Cores = std::span<const CoreCounters>;

// The sum of one counter over the cores, or over those of one kind.
template <typename Counter>
double total_of(Cores cores, Counter counter, std::optional<CoreKind> kind = std::nullopt) {
  double total = 0;
  for (const CoreCounters& core : cores) {
    if (!kind || core.core.kind == *kind) total += static_cast<double>(counter(core));
  }
  return total;
}

double quotient(double part, double whole) { return whole > 0 ? part / whole : 0; }

template <typename Counter>
double mean_of(Cores cores, Counter counter, std::optional<CoreKind> kind) {
  return quotient(total_of(cores, counter, kind), total_of(
                                                      cores, [](const auto&) { return 1; }, kind));
}

double cycles_of(const CoreCounters& core) { return core.time().count; }
std::int64_t bytes_read_by(const CoreCounters& core) { return core.gm_read.count; }

bool has_kind(Cores cores, CoreKind kind) {
  return std::ranges::any_of(cores, [&](const CoreCounters& core) { return core.core.kind == kind; });
}

double in_microseconds(const Chip& chip, double cycles) { return (Cycles{cycles} / chip.clock).count; }

void add_pipe_figures(std::vector<Figure>& figures, const Chip& chip, Cores cores, CoreKind kind) {
  for (const PipeKeys& keys : kPipeKeys) {
    if (keys.kind != kind) continue;
    const double busy = mean_of(
        cores, [&](const CoreCounters& core) { return core.busy[keys.pipe].count; }, kind);
    figures.push_back({keys.time, in_microseconds(chip, busy)});
    figures.push_back({keys.ratio, quotient(busy, mean_of(cores, cycles_of, kind))});
  }
}

// The profiler divides by each core's own time, or by the task's in a kernel that has both kinds of core.
double gm_to_l1_usage(const Chip& chip, const RunCounters& counters, Cores cores) {
  const bool mixed = has_kind(counters.cores, CoreKind::kAic) && has_kind(counters.cores, CoreKind::kAiv);
  const auto usage = [&](const CoreCounters& core) {
    const double seconds = ((mixed ? counters.task_duration : core.time()) / chip.clock).count * 1e-6;
    return 100 * std::min(1.0, quotient(ratio(core.gm_read, 1024_MiB), seconds) / chip.profiler_peaks.gm_to_l1);
  };
  return mean_of(cores, usage, CoreKind::kAic);
}

// The figures that mean the same for one core as for all.
void add_traffic_figures(std::vector<Figure>& figures, const Chip& chip, const RunCounters& counters, Cores cores) {
  figures.push_back({"gm_to_l1_bytes", total_of(cores, bytes_read_by, CoreKind::kAic), true});
  figures.push_back({"gm_to_ub_bytes", total_of(cores, bytes_read_by, CoreKind::kAiv), true});
  figures.push_back({"gm_write_bytes", total_of(cores, [](const auto& core) { return core.gm_written.count; }), true});
  const double hits = total_of(cores, [](const auto& core) { return core.l2.read_hits; });
  const double misses = total_of(cores, [](const auto& core) { return core.l2.read_misses + core.l2.read_bypasses; });
  figures.push_back({"l2_hit_rate", quotient(hits, hits + misses)});
  figures.push_back({"gm_to_l1_bw_usage_pct", gm_to_l1_usage(chip, counters, cores)});
  // AIVs that only send requests would dilute the mean.
  const double readers = total_of(cores, [](const auto& core) { return core.gm_read + core.gm_written > 0_B; });
  const double stall = total_of(cores, [](const auto& core) { return core.conflict_stall.count; });
  figures.push_back({"address_conflict_stall_us", in_microseconds(chip, quotient(stall, readers))});
  figures.push_back({"kfc_messages", total_of(cores, [](const auto& core) { return core.messages_posted; }), true});
  const double wait = mean_of(
      cores, [](const auto& core) { return core.message_wait.count; }, CoreKind::kAic);
  figures.push_back({"kfc_wait_us", in_microseconds(chip, wait)});
}

void add_chip_figures(std::vector<Figure>& figures, const Chip& chip, const RunCounters& counters) {
  const Cycles task = counters.task_duration;
  figures.push_back({"hbm_read_bytes", static_cast<double>(counters.hbm_read.count), true});
  figures.push_back({"hbm_write_bytes", static_cast<double>(counters.hbm_written.count), true});
  figures.push_back(
      {"hbm_bw_usage_pct", 100 * ratio((counters.hbm_read + counters.hbm_written) / chip.hbm_peak, task)});
  const double read = total_of(counters.cores, bytes_read_by);
  figures.push_back({"l2_bw_usage_pct", 100 * quotient(read / chip.l2_peak.count, task.count)});
  const double cube = total_of(counters.cores, [](const auto& core) { return core.cube_work.count; });
  figures.push_back({"cube_utilization_pct", 100 * quotient(cube / chip.aics, task.count)});
}

// Relieving a pipe gains its part of the critical path, less the work of another pipe that it was hiding. The scalar
// unit's part is mostly start-up, which hides nothing.
Cycles gain_from_relieving(Cause cause, const PerCause<Cycles>& path, const RunCounters& counters) {
  constexpr double kShareThatShows = 0.9;  // Under one, so that of two pipes that are always busy one is still named.
  const auto queued_pipes = std::span(kPipeCauses.begin() + 1, kPipeCauses.end());
  if (std::ranges::count(queued_pipes, cause) == 0) return path[cause];
  double hidden = 0;
  for (const Pipe pipe : kPipes) {
    const Cause other = kPipeCauses[pipe];
    // Under the unit flag, Fixpipe counts as busy while it waits for the cube.
    if (other == cause || pipe == Pipe::kFix) continue;
    Cycles cover;
    for (const Cause one : queued_pipes) cover += one == other ? Cycles{} : path[one];
    for (const CoreCounters& core : counters.cores)
      hidden = std::max(hidden, ratio(core.busy[pipe] - path[other], cover));
  }
  return path[cause] * (1 - kShareThatShows * std::min(1.0, hidden));
}

// The part of the critical path whose relief would gain most. Waiting for memory counts for the pipe that waited.
std::string find_bound(const RunCounters& counters) {
  PerCause<Cycles> path = counters.critical_path;
  for (const Cause wait : {Cause::kHbm, Cause::kL2, Cause::kAddressConflict}) {
    const Cycles fixpipe = counters.critical_waits[Pipe::kFix][wait];
    const Cycles mte3 = counters.critical_waits[Pipe::kMte3][wait];
    path[Cause::kFixpipe] += fixpipe;
    path[Cause::kMte3] += mte3;
    path[Cause::kMte2] += std::exchange(path[wait], Cycles{}) - fixpipe - mte3;
  }
  path[Cause::kFlags] = {};
  const auto gain = [&](Cause cause) { return gain_from_relieving(cause, path, counters); };
  return std::string(name_of(std::ranges::max(kCauses, {}, gain)));
}

}  // namespace

double Summary::operator[](std::string_view key) const {
  const auto found = std::ranges::find(figures, key, &Figure::key);
  if (found == figures.end()) throw std::out_of_range("no summary key " + std::string(key));
  return found->value;
}

std::span<const std::string_view> summary_keys() {
  static const std::vector<std::string_view> kKeys = [] {
    std::vector<std::string_view> keys;
    for (const Figure& figure : summarize(Chip{}, RunCounters{}).figures) keys.push_back(figure.key);
    return keys;
  }();
  return kKeys;
}

Summary summarize(const Chip& chip, const RunCounters& counters) {
  Cycles slowest_aic;
  for (const CoreCounters& core : counters.cores) {
    if (core.core.kind == CoreKind::kAic) slowest_aic = std::max(slowest_aic, core.time());
  }
  std::vector<Figure> figures{
      {"task_duration_us", (counters.task_duration / chip.clock).count},
      {"aic_time_mean_us", in_microseconds(chip, mean_of(counters.cores, cycles_of, CoreKind::kAic))},
      {"aic_time_max_us", (slowest_aic / chip.clock).count},
      {"aiv_time_mean_us", in_microseconds(chip, mean_of(counters.cores, cycles_of, CoreKind::kAiv))},
  };
  add_pipe_figures(figures, chip, counters.cores, CoreKind::kAic);
  add_pipe_figures(figures, chip, counters.cores, CoreKind::kAiv);
  add_traffic_figures(figures, chip, counters, counters.cores);
  add_chip_figures(figures, chip, counters);
  const auto stall = [](const CoreCounters& core) { return core.conflict_stall.count; };
  figures.push_back(
      {"aic_address_conflict_stall_us", in_microseconds(chip, mean_of(counters.cores, stall, CoreKind::kAic))});
  figures.push_back(
      {"aiv_address_conflict_stall_us", in_microseconds(chip, mean_of(counters.cores, stall, CoreKind::kAiv))});
  return {std::move(figures), find_bound(counters)};
}

std::vector<Figure> core_figures(const Chip& chip, const RunCounters& counters, const CoreCounters& core) {
  std::vector<Figure> figures;
  add_pipe_figures(figures, chip, {&core, 1}, core.core.kind);
  add_traffic_figures(figures, chip, counters, {&core, 1});
  return figures;
}

}  // namespace cubesim
