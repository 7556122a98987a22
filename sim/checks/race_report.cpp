// Words for races, with the flags that would mend them.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/checks/races.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kRacesShown = 4;

std::string_view use_verb(Use use) {
  if (use == Use::kAdd) return "adds to";
  return use == Use::kRead ? "reads" : "writes";
}

std::string shared_bytes(const Steps& steps, const Race& race) {
  const Region& a = steps.regions[race.first.access.region];
  const Region& b = steps.regions[race.second.access.region];
  if (a.space.core == Space::kGm) {
    const Tensor& tensor = steps.workload.tensors[static_cast<std::size_t>(a.space.index)];
    const std::int64_t start = std::max(a.offset, b.offset);
    return fmt::format("part of the tensor {}, from about row {},", tensor.name, start / tensor.pitch().count);
  }
  return fmt::format("bytes {} to {} of {}", std::max(a.offset, b.offset), std::min(a.end(), b.end()) - 1,
                     name_of(static_cast<Buffer>(a.space.index)));
}

// The lowest id that no matching step uses, or else the last.
int unused_id(const Steps& steps, int ids, const std::function<bool(const Step&)>& matches) {
  std::set<int> used;
  for (const Step& step : steps.all) {
    if (matches(step)) used.insert(step.id);
  }
  int id = 0;
  while (id + 1 < ids && used.contains(id)) ++id;
  return id;
}

std::string flags_within_core(const Steps& steps, StepId first, StepId second) {
  const Step& a = steps[first];
  const Step& b = steps[second];
  const int id = unused_id(steps, kFlagIds, [&](const Step& step) {
    return step.core == a.core && step.role == Role::kSet && step.pipe == a.pipe && step.peer == b.pipe;
  });
  const std::string flag =
      flag_text({.role = Role::kSet, .pipe = a.pipe, .peer = b.pipe, .id = static_cast<std::uint8_t>(id)});
  return fmt::format("Put set_flag({0}) after {1} and wait_flag({0}) before {2}.{3}", flag, line_text(steps, first),
                     line_text(steps, second),
                     a.line > b.line
                         ? " If that wait comes first, as in a loop, also set the flag once at the start and "
                           "wait for it once at the end."
                         : "");
}

std::string flags_between_cores(const Steps& steps, Touch first, Touch second) {
  if (first.access.use == Use::kRead) std::swap(first, second);
  if (second.access.use != Use::kRead && steps[first.step].line > 0 &&
      steps[first.step].line == steps[second.step].line) {
    return "Give each core its own bytes, or have them all use atomic_add.";
  }
  const CoreId& from = steps.core(steps[first.step].core);
  const CoreId& to = steps.core(steps[second.step].core);
  const int id = unused_id(steps, kCrossCoreFlagIds, [](const Step& step) { return step.role == Role::kCrossCoreSet; });
  std::string text = fmt::format("Put cross_core_set_flag({}, {}{}) after {} and cross_core_wait_flag({}) before {}",
                                 name_of(steps[first.step].pipe), id, from.kind == to.kind ? ", scope=all" : "",
                                 line_text(steps, first.step), id, line_text(steps, second.step));
  if (from.kind != to.kind && from.group != to.group) text += ", with a flag of scope=all to join the two groups";
  if (second.access.use == Use::kRead) return text + "; or the reverse, if the read is meant to come first.";
  return text + "; or give each core its own bytes.";
}

}  // namespace

std::string conflict_text(const Steps& steps, const Race& race) {
  return fmt::format("{} {} {} that {} {}", steps.calls[steps[race.second.step].call], use_verb(race.second.access.use),
                     shared_bytes(steps, race), steps.calls[steps[race.first.step].call],
                     use_verb(race.first.access.use));
}

std::string race_report(const Steps& steps, const std::vector<Race>& races) {
  std::string report;
  std::set<std::pair<Pipe, Pipe>> shown;  // One pair of flags often mends every race of its two pipes.
  for (const Race& race : races) {
    const Step& a = steps[race.first.step];
    const Step& b = steps[race.second.step];
    if (shown.size() == kRacesShown || !shown.insert({a.pipe, b.pipe}).second) continue;
    report += fmt::format("{}{}race: {}, and nothing orders them.{}{}\n  {}", report.empty() ? "" : "\n",
                          heading(steps, b.line), conflict_text(steps, race), step_row(steps, race.first.step),
                          step_row(steps, race.second.step),
                          a.core == b.core ? flags_within_core(steps, race.first.step, race.second.step)
                                           : flags_between_cores(steps, race.first, race.second));
  }
  if (races.size() > shown.size()) report += fmt::format("\nPairs of lines that race: {} in all.", races.size());
  return report;
}

}  // namespace cubesim::checks
