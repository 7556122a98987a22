#include "sim/recording/overview_recorder.h"

#include <algorithm>
#include <cmath>

#include "sim/recording/activity.h"

namespace cubesim {
namespace {

void add_to_bin(TrafficBin& bin, const TrafficBin& more, double share) {
  bin.read_hit += more.read_hit * share;
  bin.read_missed += more.read_missed * share;
  bin.written += more.written * share;
  bin.hbm_read += more.hbm_read * share;
  bin.hbm_written += more.hbm_written * share;
}

void add_to_bin(PerActivity<Cycles>& bin, const PerActivity<Cycles>& more, double share) {
  for (const Activity activity : kActivities) bin[activity] += more[activity] * share;
}

template <typename Bin>
void merge_neighbours(std::vector<Bin>& bins) {
  std::vector<Bin> merged(bins.size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) add_to_bin(merged[bin / 2], bins[bin], 1);
  bins = std::move(merged);
}

void merge_neighbours(std::map<std::size_t, GmAccess>& firsts) {
  std::map<std::size_t, GmAccess> merged;
  for (const auto& [bin, read] : firsts) merged.try_emplace(merged.end(), bin / 2, read);
  firsts = std::move(merged);
}

const GmRegion* region_written_by(const Instruction& instruction) {
  if (const auto* fixpipe = std::get_if<Fixpipe>(&instruction)) return &fixpipe->target;
  if (const auto* copy = std::get_if<CopyOut>(&instruction)) return &copy->target;
  return nullptr;
}

}  // namespace

OverviewRecorder::OverviewRecorder(std::size_t cores) : traffic_(kBins), lanes_(cores) {}

void OverviewRecorder::widen_to(Cycles time) {
  while (time > bin_width_ * kBins) {
    bin_width_ = bin_width_ * 2;
    merge_neighbours(traffic_);
    for (PerPipe<LaneBins>& core : lanes_) {
      for (LaneBins& lane : core) merge_neighbours(lane);
    }
    for (auto& reader : reads_) merge_neighbours(reader.second);
  }
}

std::size_t OverviewRecorder::bin_of(Cycles time) const {
  return std::min(kBins - 1, static_cast<std::size_t>(ratio(time, bin_width_)));
}

template <typename Add>
void OverviewRecorder::spread(Cycles start, Cycles end, Add add) const {
  const std::size_t first = bin_of(start);
  const std::size_t last = bin_of(end);
  if (first >= last) {
    add(first, 1.0);
    return;
  }
  for (std::size_t bin = first; bin <= last; ++bin) {
    const Cycles left = bin_width_ * static_cast<double>(bin);
    add(bin, ratio(std::min(end, left + bin_width_) - std::max(start, left), end - start));
  }
}

void OverviewRecorder::on_pipe(const PipeEvent& event) {
  widen_to(event.end);
  note_access(event);
  if (event.end <= event.start) return;
  LaneBins& lane = lanes_[event.core][event.pipe];
  lane.resize(kBins);
  const PerActivity<Cycles> spent = time_spent(event);
  spread(event.start, event.end, [&](std::size_t bin, double share) { add_to_bin(lane[bin], spent, share); });
}

void OverviewRecorder::on_traffic(const TrafficEvent& event) {
  widen_to(event.end);
  const auto real = [](Bytes size) { return static_cast<double>(size.count); };
  const TrafficBin moved{real(event.read_hit), real(event.read_missed), real(event.written), real(event.hbm_read),
                         real(event.hbm_written)};
  spread(event.start, event.end, [&](std::size_t bin, double share) { add_to_bin(traffic_[bin], moved, share); });
}

void OverviewRecorder::note_access(const PipeEvent& event) {
  if (const auto* copy = std::get_if<CopyIn>(&event.instruction)) {
    reads_[{event.core, copy->source.tensor}].try_emplace(bin_of(event.start),
                                                          GmAccess{event.core, event.start, event.end, copy->source});
  } else if (const GmRegion* target = region_written_by(event.instruction)) {
    ++writes_in_run_;
    writes_.push_back({event.core, event.start, event.end, *target});
    if (writes_.size() == 2 * kWritesKept) keep_earliest_writes();
  }
}

void OverviewRecorder::keep_earliest_writes() {
  std::ranges::stable_sort(writes_, {}, &GmAccess::end);
  writes_.resize(std::min(writes_.size(), kWritesKept));
}

Overview OverviewRecorder::finish(Cycles duration) && {
  widen_to(duration);
  keep_earliest_writes();
  const auto bins = std::max<std::size_t>(1, static_cast<std::size_t>(std::ceil(ratio(duration, bin_width_))));
  Overview overview{.bin_width = bin_width_,
                    .traffic = std::move(traffic_),
                    .writes = std::move(writes_),
                    .writes_in_run = writes_in_run_};
  overview.traffic.resize(bins);
  for (int core = 0; core < std::ssize(lanes_); ++core) {
    for (const Pipe pipe : kPipes) {
      LaneBins& lane = lanes_[core][pipe];
      if (lane.empty()) continue;
      lane.resize(bins);
      overview.lanes.push_back({core, pipe, std::move(lane)});
    }
  }
  for (const auto& reader : reads_) {
    for (const auto& first : reader.second) overview.reads.push_back(first.second);
  }
  return overview;
}

}  // namespace cubesim
