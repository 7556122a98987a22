#include "sim/recording/traffic_levelling.h"

#include <algorithm>

namespace cubesim {

void level_traffic(std::span<TrafficBin> bins, std::initializer_list<double TrafficBin::*> parts, double capacity) {
  const auto total_in = [&](const TrafficBin& bin) {
    double total = 0;
    for (const auto part : parts) total += bin.*part;
    return total;
  };
  double whole_run = 0;
  for (const TrafficBin& bin : bins) whole_run += total_in(bin);
  const double level = std::max(capacity, whole_run / static_cast<double>(bins.size()));

  const auto pass_on_excess = [&](TrafficBin& from, TrafficBin& to) {
    const double total = total_in(from);
    if (total <= level) return;
    for (const auto part : parts) {
      const double excess = from.*part * (1 - level / total);
      from.*part -= excess;
      to.*part += excess;
    }
  };
  for (std::size_t bin = 1; bin < bins.size(); ++bin) pass_on_excess(bins[bin - 1], bins[bin]);
  for (std::size_t bin = bins.size(); bin-- > 1;) pass_on_excess(bins[bin], bins[bin - 1]);
}

}  // namespace cubesim
