#include "plots/trace/chrome_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "plots/figures.h"
#include "plots/text/instruction_text.h"
#include "plots/text/safe_text.h"
#include "plots/trace/slice_placement.h"

namespace cubesim {
namespace {

constexpr std::string_view kMemoryProcess = "memory";

struct StallSlice {
  Activity activity;
  std::string_view name;
  std::string_view colour;
};

constexpr std::array<StallSlice, 3> kStallSlices{{{Activity::kConflictStall, "stall: address conflict", "terrible"},
                                                  {Activity::kHbmStall, "stall: HBM", "thread_state_iowait"},
                                                  {Activity::kL2Stall, "stall: L2", "yellow"}}};

std::string arrow_category(const Arrow& arrow) {
  if (arrow.kind == Arrow::Kind::kMessage) return "KfcMessage";
  if (arrow.kind == Arrow::Kind::kQuitMessage) return "KfcQuit";
  if (arrow.kind == Arrow::Kind::kCrossCoreFlag) return "CrossCoreFlag";
  return fmt::format("{}To{}", lane_name(arrow.from.pipe), lane_name(arrow.to.pipe));
}

// Insight needs the marker before the first bracket, pid and tid as strings, and "ph" last in each event.
class TraceWriter {
 public:
  TraceWriter(std::ostream& out, const RecordedRun& run)
      : out_(out), run_(run), placement_(run.result.scenario.chip.clock) {
    for (const CoreCounters& core : run.result.counters.cores) {
      const CoreId& id = core.core;
      PerPipe<std::string>& fields = lane_fields_.emplace_back();
      for (const Pipe pipe : kPipes) {
        fields[pipe] = fmt::format(R"("pid":"core{}.{}core{}","tid":"{}")", id.group,
                                   id.kind == CoreKind::kAic ? "cube" : "vec", id.lane, lane_name(pipe));
      }
    }
  }

  void write(const std::function<void(double)>& progress) && {
    out_ << R"({"displayTimeUnit":"ns","profilingType":"op","schemaVersion":1,"otherData":{"notice":)"
         << json_string(trace_notice(run_).value_or("")) << R"(},"traceEvents":[)";
    add_lanes();
    if (run_.result.list) add_steps(*run_.result.list);
    const EventLog& events = run_.timeline.events;
    std::int64_t written = 0;
    const auto add_and_count = [&](const auto& event) {
      constexpr std::int64_t kEventsPerReport = 4096;
      add(event);
      if (++written % kEventsPerReport != 0 || !progress) return;
      progress(static_cast<double>(written) / static_cast<double>(events.size()));
    };
    events.for_each_slice(add_and_count);
    events.for_each_arrow(add_and_count);
    add_counters();
    out_ << "]}\n";
  }

 private:
  struct Time {
    std::int64_t nanoseconds;
  };

  void append(std::string_view text) { event_ += text; }
  void append(std::int64_t number) { event_ += fmt::format_int(number).c_str(); }
  void append(Time time) {
    append(time.nanoseconds / 1000);
    append(1000 + time.nanoseconds % 1000);
    event_[event_.size() - 4] = '.';  // Over the 1 that kept the zeros.
  }

  template <typename... Parts>
  void add_event(std::string_view phase, const Parts&... parts) {
    event_ = event_.empty() ? "\n{" : ",\n{";
    (append(parts), ...);
    event_.append(R"(,"ph":")").append(phase).append("\"}");
    out_ << event_;
  }

  // A loop's rounds repeat a few texts, and escaping is slow.
  std::string quoted(const std::string& text) {
    constexpr std::size_t kMostRemembered = 4096;
    if (quoted_.size() > kMostRemembered) quoted_.clear();
    std::string& json = quoted_[text];
    if (json.empty()) json = json_string(text);
    return json;
  }

  void add_sort_index(std::string_view what, std::string_view lane, int index) {
    add_event("M", fmt::format(R"("name":"{}_sort_index",{},"args":{{"sort_index":{}}})", what, lane, index));
  }

  void add_lanes() {
    constexpr int kCoresInGroup = 3;
    add_sort_index("process", fmt::format(R"("pid":"{0}","tid":"{0}")", kMemoryProcess), 0);
    int previous_core = -1;
    for (const auto& [core, pipe] : run_.timeline.events.lanes()) {
      if (std::exchange(previous_core, core) != core) {
        const CoreId& id = run_.result.counters.cores[core].core;
        add_sort_index("process", lane_fields_[core][pipe],
                       1 + kCoresInGroup * id.group + (id.kind == CoreKind::kAic ? 0 : 1 + id.lane));
      }
      add_sort_index("thread", lane_fields_[core][pipe], static_cast<int>(pipe));
    }
  }

  void add_steps(const StepsResult& list) {
    constexpr std::string_view kLane = R"("pid":"steps","tid":"steps")";
    add_sort_index("process", kLane, 0);
    for (const LaunchSpan& launch : list.launches) {
      const StepResult& step = list.steps[launch.step];
      const std::int64_t start = placement_.nanoseconds(launch.start);
      add_event("X", R"("name":)", quoted(step.name), ",", kLane, R"(,"ts":)", Time{start}, R"(,"dur":)",
                Time{placement_.nanoseconds(launch.end) - start},
                std::string_view(step.is_simulated ? "" : R"(,"cname":"grey")"), R"(,"args":{"detail":)",
                quoted(step.is_simulated ? step.kind : "not simulated"), R"(,"repeat":)", launch.repeat + 1, "}");
    }
  }

  template <typename... Parts>
  void add_span(const std::string& name, const Slice& slice, NanosecondSpan span, const Parts&... more) {
    add_event("X", R"("name":)", quoted(name), ",", lane_fields_[slice.core][slice.pipe], R"(,"ts":)", Time{span.start},
              R"(,"dur":)", Time{span.end - span.start}, more...);
  }

  // For Ascend C it is FILE:LINE, as in the vendor's traces.
  std::string code_field(const Slice& slice) {
    if (slice.line == 0) return "";
    const SourceText& source = run_.result.source_at(slice.start);
    const Location place = source.place_of(slice.line);
    return fmt::format(R"(,"code":{})", quoted(source.is_ascend_c() ? fmt::format("{}:{}", place.file, place.line)
                                                                    : source.name_of(slice.line)));
  }

  void add(const Slice& slice) {
    const NanosecondSpan span = placement_.place(slice);
    const InstructionText text = describe_instruction(slice.instruction, run_.result.tensors_at(slice.start));
    const bool waits = main_activity(slice.instruction, slice.pipe) != Activity::kBusy;
    add_span(text.name, slice, span, std::string_view(waits ? R"(,"cname":"grey")" : ""), R"(,"args":{"detail":)",
             quoted(text.detail), code_field(slice), "}");
    // The machine gives a transfer's stalls as totals, so they are nested at its end.
    std::int64_t end = span.end;
    for (const StallSlice& stall : kStallSlices) {
      const std::int64_t start = std::max(span.start, end - placement_.nanoseconds(slice.spent[stall.activity]));
      if (start < end) add_span(std::string(stall.name), slice, {start, end}, R"(,"cname":")", stall.colour, "\"");
      end = start;
    }
  }

  void add(const Arrow& arrow) {
    ++arrows_;
    const std::optional<NanosecondSpan> span = placement_.place(arrow);
    if (!span) return;
    const std::string category = arrow_category(arrow);
    const auto add_end = [&](std::string_view phase, const Arrow::End& end, std::int64_t time) {
      add_event(phase, R"("name":"flow","cat":")", category, R"(","id":")", arrows_, "\",",
                lane_fields_[end.core][end.pipe], R"(,"ts":)", Time{time});
    };
    add_end("s", arrow.from, span->start);
    add_end("t", arrow.to, span->end);  // Insight ignores 'f'.
  }

  void add_counter(std::string_view name, Cycles time, double read, double written) {
    const auto rate = [&](double bytes) {
      return gigabytes_per_second({bytes / run_.overview.bin_width.count}, run_.result.scenario.chip.clock);
    };
    // Insight drops a sample at time zero.
    add_event("C", fmt::format(R"("name":"{0}","pid":"{1}","tid":"{1}","ts":)", name, kMemoryProcess),
              Time{std::max<std::int64_t>(1, placement_.nanoseconds(time))},
              fmt::format(R"(,"args":{{"read":{:.1f},"write":{:.1f}}})", rate(read), rate(written)));
  }

  void add_counters() {
    const std::vector<TrafficBin>& bins = run_.overview.traffic;
    for (std::size_t index = 0; index <= bins.size(); ++index) {
      const TrafficBin bin = index < bins.size() ? bins[index] : TrafficBin{};
      const Cycles time = run_.overview.bin_width * static_cast<double>(index);
      add_counter("HBM bandwidth (GB/s)", time, bin.hbm_read, bin.hbm_written);
      add_counter("L2 bandwidth (GB/s)", time, bin.read_hit + bin.read_missed, bin.written);
    }
  }

  std::ostream& out_;
  const RecordedRun& run_;
  SlicePlacement placement_;
  std::vector<PerPipe<std::string>> lane_fields_;
  std::unordered_map<std::string, std::string> quoted_;
  std::string event_;  // The latest one.
  std::int64_t arrows_ = 0;
};

std::optional<std::string> scope_notice(const RecordedRun& run) {
  const Timeline& timeline = run.timeline;
  const std::int64_t kept = timeline.events.size();
  if (kept == timeline.events_in_run) return std::nullopt;
  const Microseconds duration = run.result.duration();
  const Microseconds to = timeline.cut_at ? *timeline.cut_at / run.result.scenario.chip.clock
                                          : std::min(duration, timeline.scope.to.value_or(duration));
  std::string notice =
      fmt::format("the trace holds {} of the run's {} events: {}, from {:.2f} to {:.2f} us of {:.2f}", kept,
                  timeline.events_in_run, timeline.scope.groups.empty() ? "all cores" : "the chosen cores",
                  timeline.scope.from.count, std::max(to, timeline.scope.from).count, duration.count);
  if (timeline.cut_at) {
    notice += fmt::format(
        ". The limit is {} events. Choose another part with --trace-window or --trace-cores, or raise --trace-limit",
        timeline.scope.event_limit);
  }
  return notice + '.';
}

}  // namespace

void write_chrome_trace(std::ostream& out, const RecordedRun& run, const std::function<void(double)>& progress) {
  TraceWriter(out, run).write(progress);
}

std::optional<std::string> trace_notice(const RecordedRun& run) {
  std::optional<std::string> notice = scope_notice(run);
  const Result& result = run.result;
  if (!result.list || !result.list->observed_until) return notice;
  return fmt::format(
      "from {:.2f} us on, where steps begin to repeat earlier ones, the trace has only the lane of steps. "
      "--step NAME traces any of them.{}",
      (result.observed_time() / result.scenario.chip.clock).count, notice ? " Besides, " + *notice : "");
}

}  // namespace cubesim
