#include "plots/profiler/core_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "plots/figures.h"

namespace cubesim {
namespace {

class ProfilerRow {
 public:
  ProfilerRow(const Result& result, const CoreCounters& core)
      : result_(result),
        core_(core),
        prefix_(std::string(name_of(core.core.kind)) + '_'),
        bandwidth_time_(is_mixed(result) ? result.duration() : in_time(core.time())) {}

  ProfilerCells cells() && {
    const bool aic = core_.core.kind == CoreKind::kAic;
    const bool grouped = aic || is_mixed(result_);
    set_count("block_id", grouped ? core_.core.group : core_.core.index);
    cells_["sub_block_id"] = aic ? "cube0" : fmt::format("vector{}", grouped ? core_.core.lane : 0);
    set_real(prefix_ + "time(us)", in_time(core_.time()).count);
    set_count(prefix_ + "total_cycles", std::llround(core_.time().count));
    add_pipes();
    add_main_memory();
    if (aic) {
      add_cube_paths();
    } else {
      add_vector_paths();
    }
    add_l2();
    return std::move(cells_);
  }

 private:
  [[nodiscard]] Microseconds in_time(Cycles cycles) const { return cycles / result_.scenario.chip.clock; }
  void set_count(const std::string& column, std::int64_t count) { cells_[column] = std::to_string(count); }
  void set_real(const std::string& column, double value) { cells_[column] = fmt::format("{:.6f}", value); }
  void set_kibibytes(const std::string& column, Bytes size) { set_real(column, ratio(size, 1_KiB)); }

  static double gibibytes_per_second(Bytes size, Microseconds time) {
    return time.count > 0 ? ratio(size, 1024_MiB) / (time.count * 1e-6) : 0;
  }
  void set_bandwidth(const std::string& name, Bytes size) {
    set_real(prefix_ + name + "_bw(GB/s)", gibibytes_per_second(size, bandwidth_time_));
  }
  void set_active_bandwidth(const std::string& name, Pipe pipe, Bytes size) {
    set_real(prefix_ + name + "_active_bw(GB/s)", gibibytes_per_second(size, in_time(core_.busy[pipe])));
  }
  void set_path(const std::string& path, Bytes size, double peak) {
    set_kibibytes(path + "_datas(KB)", size);
    if (peak <= 0) return;
    set_real(path + "_bw_usage_rate(%)", 100 * std::min(1.0, gibibytes_per_second(size, bandwidth_time_) / peak));
  }
  void set_hit_rate(const std::string& name, std::int64_t hits, std::int64_t others) {
    const auto all = static_cast<double>(hits + others);
    set_real(prefix_ + name + "_hit_rate(%)", all > 0 ? 100 * static_cast<double>(hits) / all : 0);
  }

  // In a mixed kernel on A2 and A3 the profiler divides by the task's whole microseconds.
  [[nodiscard]] Microseconds ratio_divisor() const {
    if (!is_mixed(result_) || has_second_generation_profiler(result_)) return in_time(core_.time());
    return {std::max(1.0, std::floor(result_.duration().count))};
  }

  void add_pipes() {
    constexpr PerPipe<const char*> kNames{{"scalar", "mte2", "mte1", "cube", "fixpipe", "vec", "mte3"}};
    for (const Pipe pipe : kPipes) {
      const std::string name = prefix_ + kNames[pipe];
      set_real(name + "_time(us)", in_time(core_.busy[pipe]).count);
      set_real(name + "_ratio", ratio(in_time(core_.busy[pipe]), ratio_divisor()));
      set_count(name + "_instructions", core_.instructions[pipe]);
    }
    set_active_bandwidth("mte2", Pipe::kMte2, core_.gm_read);
  }

  // The profiler's "main memory" is GM, whether L2 or HBM served it.
  void add_main_memory() {
    set_bandwidth("main_mem_read", core_.gm_read);
    set_bandwidth("main_mem_write", core_.gm_written);
    set_kibibytes("read_main_memory_datas(KB)", core_.gm_read);
    set_kibibytes("write_main_memory_datas(KB)", core_.gm_written);
  }

  void add_cube_paths() {
    const ProfilerPeaks& peaks = result_.scenario.chip.profiler_peaks;
    set_bandwidth("l1_read", core_.l1_read);
    set_bandwidth("l1_write", core_.gm_read);
    set_active_bandwidth("mte1", Pipe::kMte1, core_.l1_read);
    set_path("GM_to_L1", core_.gm_read, peaks.gm_to_l1);
    const Bytes from_l1 = core_.gm_written - core_.fixpipe_written;
    set_active_bandwidth("mte3", Pipe::kMte3, from_l1);
    set_kibibytes("L1_to_GM_datas(KB)(estimate)", from_l1);
    set_active_bandwidth("fixpipe", Pipe::kFix, core_.fixpipe_written);
    set_path("L0C_to_GM", core_.fixpipe_written, peaks.l0c_to_gm);
  }

  void add_vector_paths() {
    const ProfilerPeaks& peaks = result_.scenario.chip.profiler_peaks;
    set_bandwidth("gm_to_ub", core_.gm_read);
    set_bandwidth("ub_to_gm", core_.gm_written);
    set_active_bandwidth("mte3", Pipe::kMte3, core_.gm_written);
    set_path("GM_to_UB", core_.gm_read, peaks.gm_to_ub);
    set_path("UB_to_GM", core_.gm_written, peaks.ub_to_gm);
  }

  // A2 counts reads on two channels, which carry about half each.
  void set_channels(const std::string& name, std::int64_t count) {
    set_count(prefix_ + "r0_read_cache_" + name, count - count / 2);
    set_count(prefix_ + "r1_read_cache_" + name, count / 2);
  }

  // The 950 counts by distance. The model has one L2, so all of it is close.
  void set_distances(const std::string& access, std::int64_t hits, std::int64_t misses) {
    set_count(prefix_ + access + "_close_hit", hits);
    set_count(prefix_ + access + "_close_miss", misses);
    for (const char* rest : {"_close_victim", "_far_hit", "_far_miss", "_far_victim"})
      set_count(prefix_ + access + rest, 0);
  }

  void add_l2() {
    const L2Counts& l2 = core_.l2;
    const std::int64_t reads_past = l2.read_misses + l2.read_bypasses;
    const std::int64_t writes_past = l2.write_misses + l2.write_bypasses;
    set_channels("hit", l2.read_hits);
    set_channels("miss_allocate", l2.read_misses);
    set_count(prefix_ + "write_cache_hit", l2.write_hits);
    set_count(prefix_ + "write_cache_miss_allocate", l2.write_misses);
    set_distances("read", l2.read_hits, reads_past);
    set_distances("write", l2.write_hits, writes_past);
    set_hit_rate("read", l2.read_hits, reads_past);
    set_hit_rate("write", l2.write_hits, writes_past);
    set_hit_rate("total", l2.read_hits + l2.write_hits, reads_past + writes_past);
  }

  const Result& result_;
  const CoreCounters& core_;
  std::string prefix_;
  Microseconds bandwidth_time_;
  ProfilerCells cells_;
};

}  // namespace

ProfilerCells profiler_cells(const Result& result, const CoreCounters& core) {
  return ProfilerRow(result, core).cells();
}

bool is_mixed(const Result& result) { return uses(result, CoreKind::kAic) && uses(result, CoreKind::kAiv); }

bool has_second_generation_profiler(const Result& result) {
  return result.scenario.chip.value("profiler_generation") == 2;
}

}  // namespace cubesim
