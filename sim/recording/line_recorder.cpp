#include "sim/recording/line_recorder.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/recording/activity.h"

namespace cubesim {
namespace {

void add_line_cost(std::vector<LineCost>& costs, const LineCost& more) {
  const auto key = [](const LineCost& cost) {
    return std::tie(cost.place.file, cost.place.line, cost.kind, cost.pipe);
  };
  const auto place = std::ranges::lower_bound(costs, key(more), {}, key);
  if (place == costs.end() || key(*place) != key(more)) {
    costs.insert(place, more);
    return;
  }
  for (const Activity activity : kActivities) place->spent[activity] += more.spent[activity];
}

}  // namespace

LineRecorder::LineRecorder(const Workload& workload)
    : workload_(workload), spent_(workload.source ? workload.source->lines.size() : 0) {}

RunOptions LineRecorder::watching(RunOptions options) {
  if (!spent_.empty()) next_ = std::exchange(options.observer, this);
  return options;
}

void LineRecorder::on_pipe(const PipeEvent& event) {
  if (next_ != nullptr) next_->on_pipe(event);
  if (event.line == 0 || event.end == event.start) return;
  PerActivity<Cycles>& total = spent_[event.line - 1][workload_.programs[event.core].core.kind][event.pipe];
  const PerActivity<Cycles> spent = time_spent(event);
  for (const Activity activity : kActivities) total[activity] += spent[activity];
}

void LineRecorder::on_signal(const SignalEvent& event) {
  if (next_ != nullptr) next_->on_signal(event);
}

void LineRecorder::on_traffic(const TrafficEvent& event) {
  if (next_ != nullptr) next_->on_traffic(event);
}

void LineRecorder::add_to(std::vector<LineCost>& costs) const {
  for (const CoreKind kind : {CoreKind::kAic, CoreKind::kAiv}) {
    const auto cores =
        std::ranges::count(workload_.programs, kind, [](const CoreProgram& one) { return one.core.kind; });
    for (int line = 1; line <= std::ssize(spent_); ++line) {
      for (const Pipe pipe : kPipes) {
        LineCost cost{.kind = kind, .pipe = pipe, .spent = spent_[line - 1][kind][pipe]};
        if (cost.time() + cost.waits() == Cycles{}) continue;
        for (Cycles& part : cost.spent) part = part / static_cast<double>(cores);
        cost.place = workload_.source->place_of(line);
        cost.code = workload_.source->code_of(line);
        add_line_cost(costs, cost);
      }
    }
  }
}

}  // namespace cubesim
