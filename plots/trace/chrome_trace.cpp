#include "plots/trace/chrome_trace.h"

#include <fmt/core.h>

#include <algorithm>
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

std::string trace_time(std::int64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

std::string arrow_category(const Arrow& arrow) {
  if (arrow.kind == Arrow::Kind::kMessage) return "KfcMessage";
  if (arrow.kind == Arrow::Kind::kQuitMessage) return "KfcQuit";
  if (arrow.kind == Arrow::Kind::kCrossCoreFlag) return "CrossCoreFlag";
  return fmt::format("{}To{}", lane_name(arrow.from.pipe), lane_name(arrow.to.pipe));
}

// Insight needs the marker before the first bracket, pid and tid as strings, and "ph" last in each event.
class TraceWriter {
 public:
  explicit TraceWriter(const RecordedRun& run) : run_(run), placement_(run.timeline, run.result.scenario.chip.clock) {}

  std::string write() && {
    text_ =
        fmt::format(R"({{"displayTimeUnit":"ns","profilingType":"op","schemaVersion":1,"otherData":{{"notice":{}}},)"
                    R"("traceEvents":[)",
                    json_string(trace_notice(run_).value_or("")));
    add_lanes();
    for (std::size_t index = 0; index < run_.timeline.slices.size(); ++index) add_slice(index);
    for (std::size_t index = 0; index < run_.timeline.arrows.size(); ++index) add_arrow(index);
    add_counters();
    text_.pop_back();
    text_ += "]}\n";
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string lane_of(int core, Pipe pipe) const {
    const CoreId& id = run_.result.counters.cores[core].core;
    return fmt::format(R"("pid":"core{}.{}core{}","tid":"{}")", id.group, id.kind == CoreKind::kAic ? "cube" : "vec",
                       id.lane, lane_name(pipe));
  }

  void add_event(const std::string& fields, char phase) {
    text_ += fmt::format("\n{{{},\"ph\":\"{}\"}},", fields, phase);
  }

  void add_sort_index(std::string_view what, const std::string& lane, int index) {
    add_event(fmt::format(R"("name":"{}_sort_index",{},"args":{{"sort_index":{}}})", what, lane, index), 'M');
  }

  void add_lanes() {
    constexpr int kCoresInGroup = 3;
    add_sort_index("process", fmt::format(R"("pid":"{0}","tid":"{0}")", kMemoryProcess), 0);
    const Slice* previous = nullptr;
    for (const Slice& slice : run_.timeline.slices) {
      const bool new_core = previous == nullptr || previous->core != slice.core;
      if (new_core) {
        const CoreId& id = run_.result.counters.cores[slice.core].core;
        add_sort_index("process", lane_of(slice.core, slice.pipe),
                       1 + kCoresInGroup * id.group + (id.kind == CoreKind::kAic ? 0 : 1 + id.lane));
      }
      if (new_core || previous->pipe != slice.pipe) {
        add_sort_index("thread", lane_of(slice.core, slice.pipe), static_cast<int>(slice.pipe));
      }
      previous = &slice;
    }
  }

  void add_span(std::string_view name, const Slice& slice, NanosecondSpan span, const std::string& more) {
    add_event(fmt::format(R"("name":{},{},"ts":{},"dur":{}{})", json_string(name), lane_of(slice.core, slice.pipe),
                          trace_time(span.start), trace_time(span.end - span.start), more),
              'X');
  }

  void add_slice(std::size_t index) {
    const Slice& slice = run_.timeline.slices[index];
    const NanosecondSpan span = placement_.of_slice(index);
    const InstructionText text = describe_instruction(slice.instruction, run_.result.tensors);
    const bool waits = main_activity(slice.instruction, slice.pipe) != Activity::kBusy;
    add_span(text.name, slice, span,
             fmt::format(R"({},"args":{{"detail":{}{}}})", waits ? R"(,"cname":"grey")" : "", json_string(text.detail),
                         slice.line > 0 ? fmt::format(R"(,"code":"line {}")", slice.line) : ""));
    // The machine gives a transfer's stalls as totals, so they are nested at its end.
    std::int64_t end = span.end;
    for (const StallSlice& stall : kStallSlices) {
      const std::int64_t start = std::max(span.start, end - placement_.nanoseconds(slice.spent[stall.activity]));
      if (start < end) add_span(stall.name, slice, {start, end}, fmt::format(R"(,"cname":"{}")", stall.colour));
      end = start;
    }
  }

  void add_arrow(std::size_t index) {
    const Arrow& arrow = run_.timeline.arrows[index];
    const std::optional<NanosecondSpan> span = placement_.of_arrow(arrow);
    if (!span) return;
    const auto add_end = [&](const Arrow::End& end, std::int64_t time, char phase) {
      add_event(fmt::format(R"("name":"flow","cat":"{}","id":"{}",{},"ts":{})", arrow_category(arrow), index + 1,
                            lane_of(end.core, end.pipe), trace_time(time)),
                phase);
    };
    add_end(arrow.from, span->start, 's');
    add_end(arrow.to, span->end, 't');  // Insight ignores 'f'.
  }

  void add_counter(std::string_view name, Cycles time, double read, double written) {
    const auto rate = [&](double bytes) {
      return gigabytes_per_second({bytes / run_.overview.bin_width.count}, run_.result.scenario.chip.clock);
    };
    // Insight drops a sample at time zero.
    add_event(fmt::format(R"("name":"{0}","pid":"{1}","tid":"{1}","ts":{2},"args":{{"read":{3:.1f},"write":{4:.1f}}})",
                          name, kMemoryProcess, trace_time(std::max<std::int64_t>(1, placement_.nanoseconds(time))),
                          rate(read), rate(written)),
              'C');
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

  const RecordedRun& run_;
  SlicePlacement placement_;
  std::string text_;
};

}  // namespace

std::string chrome_trace(const RecordedRun& run) { return TraceWriter(run).write(); }

std::optional<std::string> trace_notice(const RecordedRun& run) {
  const Timeline& timeline = run.timeline;
  const std::int64_t kept = std::ssize(timeline.slices) + std::ssize(timeline.arrows);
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

}  // namespace cubesim
