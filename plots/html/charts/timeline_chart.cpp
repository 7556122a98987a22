#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "models/results/time_rank.h"
#include "plots/html/charts/message_paths.h"
#include "plots/html/charts/run_charts.h"
#include "plots/text/instruction_text.h"

namespace cubesim::html {
namespace {

constexpr std::size_t kRoomForLaneBins = 300'000;

// The order in which a transfer's parts are drawn. The machine gives only their totals.
constexpr std::array kSegmentOrder{Activity::kBusy,          Activity::kL2Stall,  Activity::kHbmStall,
                                   Activity::kConflictStall, Activity::kFlagWait, Activity::kMessageWait};

std::string activity_levels(const LaneOverview& lane, Activity activity, Cycles bin_width, std::size_t stride) {
  constexpr char kNone = '?';
  constexpr double kLevels = 63;
  std::string levels;
  for (std::size_t first = 0; first < lane.bins.size(); first += stride) {
    Cycles spent;
    for (std::size_t bin = first; bin < std::min(first + stride, lane.bins.size()); ++bin)
      spent += lane.bins[bin][activity];
    const double share = std::min(1.0, ratio(spent, bin_width * static_cast<double>(stride)));
    levels += static_cast<char>(kNone + std::lround(kLevels * share));
  }
  levels.erase(levels.find_last_not_of(kNone) + 1);
  return levels;
}

// Where the exact part ends: with the recording, or earlier if that was made for a trace and is too much for a page.
Cycles end_of_exact_part(const RunSet& set, const NamedRun& run) {
  const Timeline& timeline = run.recorded.timeline;
  Cycles end = timeline.cut_at.value_or(run.result.observed_time());
  if (timeline.scope.to) end = std::min(end, *timeline.scope.to * run.result.scenario.chip.clock);
  const TimeScan starts = [&](const auto& visit) {
    timeline.events.for_each_slice([&](const Slice& slice) {
      if (slice.end > slice.start) visit(slice.start);
    });
  };
  const std::int64_t room = kReportEventLimit / static_cast<std::int64_t>(set.runs_in_report);
  std::int64_t slices = 0;
  if (timeline.events.size() > room) starts([&](Cycles /*start*/) { ++slices; });
  return slices <= room ? end : std::min(end, time_of_rank(starts, room).time);
}

class TimelinePanelBuilder {
 public:
  TimelinePanelBuilder(const RunSet& set, const NamedRun& run)
      : set_(set), run_(run), exact_end_(end_of_exact_part(set, run)) {}

  TimelinePanel build() && {
    const Timeline& timeline = run_.recorded.timeline;
    panel_.title = set_.panel_title(run_);
    panel_.duration = run_.microseconds(run_.result.observed_time());
    if (run_.result.observed_time() < run_.result.counters.task_duration)
      panel_.title += ", shown until its steps begin to repeat";
    if (run_.result.list) add_steps(*run_.result.list);
    panel_.exact_from = timeline.scope.from.count;
    panel_.exact_to = run_.microseconds(exact_end_);
    const std::vector<CoreCounters>& cores = run_.result.counters.cores;
    if (!cores.empty()) panel_.slowest_group = std::ranges::max_element(cores, {}, &CoreCounters::end)->core.group;
    add_lanes();
    timeline.events.for_each_slice([this](const Slice& slice) { add_segments(slice); });
    for (const MessagePath& path : message_paths(timeline.events, exact_end_)) add_message(path);
    return std::move(panel_);
  }

 private:
  void add_steps(const StepsResult& list) {
    constexpr int kEveryGroup = -1;
    TimelineLane& lane = panel_.lanes.emplace_back(TimelineLane{.core = "Steps", .group = kEveryGroup, .exact = true});
    std::int64_t lane_end = 0;
    for (const LaunchSpan& launch : list.launches) {
      if (launch.start >= run_.result.observed_time()) break;
      const StepResult& step = list.steps[launch.step];
      const std::int64_t start = run_.nanoseconds(launch.start);
      const std::int64_t end = run_.nanoseconds(launch.end);
      lane.segments.insert(lane.segments.end(), {start - lane_end, end - start, std::ssize(panel_.labels)});
      panel_.labels.push_back({step.name, step.is_simulated ? step.kind : "not simulated"});
      lane_end = end;
    }
  }

  // Each AIC is followed by its own AIVs.
  void add_lanes() {
    const Overview& overview = run_.recorded.overview;
    const std::vector<int>& groups = run_.recorded.timeline.scope.groups;
    const std::size_t stride = set_.stride(overview.lanes.size() * overview.traffic.size(), kRoomForLaneBins);
    panel_.bin_width = run_.microseconds(overview.bin_width * static_cast<double>(stride));
    std::multimap<int, const LaneOverview*> by_group;
    for (const LaneOverview& lane : overview.lanes)
      by_group.emplace(run_.result.counters.cores[lane.core].core.group, &lane);

    for (const auto& [group, source] : by_group) {
      TimelineLane lane{.core = run_.core_name(source->core),
                        .group = group,
                        .pipe = std::string(lane_name(source->pipe)),
                        .exact = groups.empty() || std::ranges::count(groups, group) > 0};
      if (!lane.exact || panel_.exact_from > 0 || panel_.exact_to < panel_.duration) {
        for (const Activity activity : kActivities) {
          lane.bins.push_back(activity_levels(*source, activity, overview.bin_width, stride));
        }
      }
      lane_indices_[{source->core, source->pipe}] = std::ssize(panel_.lanes);
      panel_.lanes.push_back(std::move(lane));
    }
    lane_ends_.resize(panel_.lanes.size());
  }

  std::int64_t label_index(const Slice& slice, Activity activity) {
    InstructionText text = describe_instruction(slice.instruction, run_.result.tensors_at(slice.start));
    if (slice.line > 0)
      text.detail += (text.detail.empty() ? "" : ", ") + run_.result.source_at(slice.start).name_of(slice.line);
    const auto [entry, is_new] =
        label_indices_.try_emplace({text.name, text.detail, activity}, std::ssize(panel_.labels));
    if (is_new) panel_.labels.push_back({text.name, text.detail, static_cast<int>(activity)});
    return entry->second;
  }

  void add_segments(const Slice& slice) {
    const auto lane = lane_indices_.find({slice.core, slice.pipe});
    if (slice.start >= exact_end_ || slice.end == slice.start || lane == lane_indices_.end()) return;
    std::vector<std::int64_t>& segments = panel_.lanes[lane->second].segments;
    std::int64_t& lane_end = lane_ends_[lane->second];
    Cycles time = slice.start;
    for (const Activity activity : kSegmentOrder) {
      const std::int64_t start = run_.nanoseconds(time);
      time += slice.spent[activity];
      const std::int64_t end = run_.nanoseconds(time);
      if (end == start) continue;
      segments.insert(segments.end(), {start - lane_end, end - start, label_index(slice, activity)});
      lane_end = end;
    }
  }

  void add_message(const MessagePath& path) {
    const auto add_arrow = [&](const std::optional<Arrow>& arrow) {
      if (!arrow) return false;
      const auto from = lane_indices_.find({arrow->from.core, arrow->from.pipe});
      const auto to = lane_indices_.find({arrow->to.core, arrow->to.pipe});
      if (from == lane_indices_.end() || to == lane_indices_.end()) return false;
      panel_.messages.insert(panel_.messages.end(), {from->second, run_.nanoseconds(arrow->from.time), to->second,
                                                     run_.nanoseconds(arrow->to.time)});
      return true;
    };
    if (add_arrow(path.request) && !add_arrow(path.result)) panel_.messages.insert(panel_.messages.end(), 4, -1);
  }

  const RunSet& set_;
  const NamedRun& run_;
  Cycles exact_end_;
  TimelinePanel panel_;
  std::map<std::pair<int, Pipe>, std::int64_t> lane_indices_;
  std::map<std::tuple<std::string, std::string, Activity>, std::int64_t> label_indices_;
  std::vector<std::int64_t> lane_ends_;
};

}  // namespace

Chart timeline_chart(const RunSet& set) {
  TimelinePlot plot{.keys = {{"working", "busy"},
                             {"stalled by HBM", "hbm"},
                             {"stalled by L2", "l2"},
                             {"stalled by an address conflict", "address_conflict"},
                             {"waiting for another pipe", "flags"},
                             {"waiting for a message", "messages"}}};
  for (const NamedRun& run : set.runs) plot.panels.push_back(TimelinePanelBuilder(set, run).build());
  if (std::ranges::all_of(plot.panels, [](const TimelinePanel& panel) { return panel.lanes.empty(); })) return {};
  return set.on_time_axis(
      {"timeline",
       "Timeline of cores and pipes",
       "Time starts at the launch, before any core does. A core's pipes run side by side: SCALAR issues the "
       "instructions, MTE2 loads from memory, MTE1 feeds the CUBE, "
       "which multiplies, and FIXP or MTE3 stores. Where instructions are too small to draw, a colour's height is its "
       "share of the time. Drag across a stretch to zoom in, and double-click to zoom out.",
       {{"", std::move(plot)}}});
}

}  // namespace cubesim::html
