#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "plots/figures.h"
#include "plots/html/charts/matrix_places.h"
#include "plots/html/charts/run_charts.h"
#include "plots/units_text.h"

namespace cubesim::html {
namespace {

constexpr std::size_t kRoomForReads = 30'000;  // For each of two tensors.
constexpr std::size_t kRoomForStallBins = 4096;
constexpr std::size_t kTensorsShown = 2;

using ReadsByCore = std::map<int, std::vector<GmAccess>>;

std::vector<MatrixView> summed_matrices(const Result& result) {
  std::vector<MatrixView> matrices = matrices_of(result);
  std::erase_if(matrices, [](const MatrixView& matrix) { return matrix.use == MatrixView::Use::kResult; });
  return matrices;
}

bool sums_along_k(const NamedRun& run) { return !summed_matrices(run.result).empty(); }

// A product's operands, or else the tensors that are read the most. Larger ones come first.
std::vector<std::string> tensors_to_show(const NamedRun& run) {
  const std::vector<MatrixView> operands = summed_matrices(run.result);
  std::map<std::string, Bytes> sizes;
  for (const GmAccess& read : run.recorded.overview.reads) {
    const Tensor& tensor = run.result.tensors[read.region.tensor];
    if (operands.empty() || std::ranges::count(operands, tensor.name, &MatrixView::tensor) > 0)
      sizes[tensor.name] = tensor.size();
  }
  std::vector<std::string> names;
  names.reserve(sizes.size());
  for (const auto& entry : sizes) names.push_back(entry.first);
  std::ranges::stable_sort(names, std::greater{}, [&](const std::string& name) { return sizes[name]; });
  names.resize(std::min(names.size(), kTensorsShown));
  return names;
}

// Along K for a product's operand, and otherwise along the rows.
class ReadPositions {
 public:
  ReadPositions(const Result& result, const std::string& tensor) : result_(result) {
    for (const MatrixView& matrix : summed_matrices(result)) {
      if (matrix.tensor == tensor) matrix_ = matrix;
    }
  }

  [[nodiscard]] std::int64_t of(const GmRegion& region) const {
    if (!matrix_) return region.offset.count / result_.tensors[region.tensor].pitch().count;
    const MatrixPlace place = place_in(*matrix_, result_.tensors[region.tensor], region);
    return k_is_the_row() ? place.row : place.column;
  }

  [[nodiscard]] std::int64_t extent(const GmRegion& region) const {
    if (!matrix_) return result_.tensors[region.tensor].rows;
    return k_is_the_row() ? matrix_->layout.rows : matrix_->layout.cols;
  }

 private:
  [[nodiscard]] bool k_is_the_row() const { return matrix_->use == MatrixView::Use::kSummedAlongRows; }

  const Result& result_;
  std::optional<MatrixView> matrix_;
};

// The mean, over evenly spaced moments, of how many different positions the cores are at.
double mean_positions_at_once(const ReadsByCore& cores, const ReadPositions& positions, Cycles duration) {
  constexpr int kMoments = 199;
  double total = 0;
  double moments = 0;
  for (int moment = 0; moment < kMoments; ++moment) {
    const Cycles time = duration * ((moment + 0.5) / kMoments);
    std::set<std::int64_t> distinct;
    for (const auto& core : cores) {
      const auto next = std::ranges::upper_bound(core.second, time, {}, &GmAccess::start);
      if (next == core.second.begin() || time > core.second.back().end) continue;
      distinct.insert(positions.of(std::prev(next)->region));
    }
    total += static_cast<double>(distinct.size());
    moments += distinct.empty() ? 0 : 1;
  }
  return moments > 0 ? total / moments : 1;
}

RateSeries cores_stalled(const RunSet& set, const NamedRun& run, const ReadsByCore& cores) {
  const Overview& overview = run.recorded.overview;
  const std::size_t stride = set.stride(overview.traffic.size(), kRoomForStallBins);
  const Cycles step = overview.bin_width * static_cast<double>(stride);
  RateSeries series{{"cores waiting for an address in use by another", "address_conflict"},
                    run.microseconds(step),
                    std::vector<double>((overview.traffic.size() + stride - 1) / stride),
                    {}};
  for (const LaneOverview& lane : overview.lanes) {
    if (lane.pipe != Pipe::kMte2 || !cores.contains(lane.core)) continue;
    for (std::size_t bin = 0; bin < lane.bins.size(); ++bin) {
      series.values[bin / stride] += ratio(lane.bins[bin][Activity::kConflictStall], step);
    }
  }
  std::ranges::transform(series.values, series.values.begin(), rounded);
  return series;
}

ReadsByCore reads_by_core(const NamedRun& run, const std::string& tensor) {
  ReadsByCore cores;
  for (const GmAccess& read : run.recorded.overview.reads) {
    if (run.result.tensors[read.region.tensor].name == tensor) cores[read.core].push_back(read);
  }
  return cores;
}

void add_reads_panel(ReadsPlot& plot, const RunSet& set, const NamedRun& run, const std::string& tensor) {
  const ReadsByCore cores = reads_by_core(run, tensor);
  if (cores.empty()) return;
  std::size_t count = 0;
  for (const auto& core : cores) count += core.second.size();

  const ReadPositions positions(run.result, tensor);
  const std::size_t stride = set.stride(count, kRoomForReads);
  const double at_once = mean_positions_at_once(cores, positions, run.result.counters.task_duration);
  ReadsPanel panel{
      .title = set.panel_title(run),
      .note = fmt::format("Different {} being read at a time: {:.1f} on average. Conflict stalls: {} per core.",
                          sums_along_k(run) ? "K slices" : "rows", at_once,
                          to_text(Microseconds{worst_conflict_stall(run.result.summary)})),
      .duration = run.result.duration().count,
      .stalled = cores_stalled(set, run, cores)};
  for (const auto& [core, reads] : cores) {
    CoreReads row{.name = run.core_name(core)};
    for (std::size_t index = 0; index < reads.size(); index += stride) {
      const Cycles end = reads[std::min(index + stride, reads.size()) - 1].end;
      row.reads.insert(row.reads.end(),
                       {run.nanoseconds(reads[index].start), run.nanoseconds(end), positions.of(reads[index].region)});
    }
    plot.extent = std::max(plot.extent, positions.extent(reads.front().region));
    panel.cores.push_back(row);
  }
  plot.panels.push_back(panel);
}

bool leaves_the_start(const ReadsPanel& panel) {
  for (const CoreReads& core : panel.cores) {
    for (std::size_t position = 2; position < core.reads.size(); position += 3) {
      if (core.reads[position] > 0) return true;
    }
  }
  return false;
}

}  // namespace

std::string lock_step_sentence(const RunSet& set) {
  const std::vector<std::string> tensors = tensors_to_show(set.runs.front());
  if (tensors.empty() || !std::ranges::all_of(set.runs, sums_along_k)) return "";
  std::string counts;
  for (const NamedRun& run : set.runs) {
    const double at_once = mean_positions_at_once(reads_by_core(run, tensors.front()), {run.result, tensors.front()},
                                                  run.result.counters.task_duration);
    counts += fmt::format("{}{:.1f} with {}", counts.empty() ? "" : ", ", at_once, run.name);
  }
  return fmt::format(
      " Here the pieces are slices along K, and the number of different slices being read at a time is {}.", counts);
}

Chart reads_chart(const RunSet& set) {
  const bool along_k = sums_along_k(set.runs.front());
  Chart chart{
      "reads",
      along_k ? "Which K slice each core reads" : "Which rows each core reads",
      along_k ? "Each core sums its part of the product over K, slice by slice, and cores whose parts share rows or "
                "columns need the same data for a slice. "
              : "",
      {}};
  chart.caption +=
      "One row is one core, and the colour is where it is reading. Upright stripes of one colour mean that the cores "
      "move in lock step. Different colours above one another mean that they read different places. In a long run the "
      "reads are sampled.";
  for (const std::string& tensor : tensors_to_show(set.runs.front())) {
    ReadsPlot plot{.position = fmt::format("{} {}", along_k ? "Position along K in tensor" : "Row of", tensor)};
    for (const NamedRun& run : set.runs) {
      if (sums_along_k(run) == along_k) add_reads_panel(plot, set, run, tensor);
    }
    if (std::ranges::any_of(plot.panels, leaves_the_start)) chart.views.push_back({"tensor " + tensor, plot});
  }
  return set.on_time_axis(chart);
}

}  // namespace cubesim::html
