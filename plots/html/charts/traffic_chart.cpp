#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/html/charts/run_charts.h"

namespace cubesim::html {
namespace {

constexpr std::size_t kRoomForTrafficBins = 8192;

struct TrafficSeries {
  RateSeries hbm;
  RateSeries l2;
  RateSeries hit_rate;
};

TrafficSeries traffic_series(const RunSet& set, const NamedRun& run) {
  const Overview& overview = run.recorded.overview;
  const std::size_t stride = set.stride(overview.traffic.size(), kRoomForTrafficBins);
  const Cycles step = overview.bin_width * static_cast<double>(stride);
  const auto rate = [&](double bytes) {
    return std::round(gigabytes_per_second({bytes / step.count}, run.result.scenario.chip.clock));
  };
  const RateSeries empty{.key = {run.name, run.tone}, .step = run.microseconds(step)};
  TrafficSeries series{empty, empty, empty};
  for (std::size_t first = 0; first < overview.traffic.size(); first += stride) {
    double hbm = 0;
    double hit = 0;
    double read = 0;
    for (std::size_t bin = first; bin < std::min(first + stride, overview.traffic.size()); ++bin) {
      hbm += overview.traffic[bin].hbm_read + overview.traffic[bin].hbm_written;
      hit += overview.traffic[bin].read_hit;
      read += overview.traffic[bin].read_hit + overview.traffic[bin].read_missed;
    }
    series.hbm.values.push_back(rate(hbm));
    series.l2.values.push_back(rate(read));
    series.hit_rate.values.push_back(read > 0 ? rounded(100 * hit / read) : 0);
    series.hit_rate.weights.push_back(rate(read));
  }
  return series;
}

// Runs on different chips are drawn under the highest of their peaks.
RatePanel bandwidth_panel(const RunSet& set, const std::string& title, BytesPerCycle Chip::*peak_of) {
  std::vector<double> peaks;
  for (const NamedRun& run : set.runs) {
    const Chip& chip = run.result.scenario.chip;
    peaks.push_back(std::round(gigabytes_per_second(chip.*peak_of, chip.clock)));
  }
  const auto [lowest, highest] = std::ranges::minmax(peaks);
  return {title, highest, fmt::format("{}peak {:.0f} GB/s", lowest < highest ? "highest " : "", highest), {}};
}

}  // namespace

Chart traffic_chart(const RunSet& set) {
  RatesPlot plot{{bandwidth_panel(set, "HBM reads and writes (GB/s)", &Chip::hbm_peak),
                  bandwidth_panel(set, "L2 reads (GB/s)", &Chip::l2_peak),
                  {"L2 hit rate (%)", 100, "", {}}}};
  for (const NamedRun& run : set.runs) {
    const TrafficSeries series = traffic_series(set, run);
    plot.panels[0].series.push_back(series.hbm);
    plot.panels[1].series.push_back(series.l2);
    plot.panels[2].series.push_back(series.hit_rate);
  }
  return set.on_time_axis({"traffic",
                           "Memory traffic over time",
                           "For all cores together. A read that waits for another core's fetch of the same address "
                           "counts as a hit, so a high hit rate does not rule out stalls.",
                           {{"", plot}}});
}

}  // namespace cubesim::html
