#include "tests/support/recorded_runs.h"

#include "models/scenario/document.h"
#include "sim/recording/record.h"
#include "tests/support/listed_workload.h"
#include "tests/support/operators.h"
#include "tests/support/round_chip.h"

namespace cubesim {

RecordedRun record_yaml(const std::string& yaml, const TimelineScope& scope) {
  return record(plan(parse_scenario(yaml)), scope);
}

std::vector<Slice> slices_of(const Timeline& timeline) {
  std::vector<Slice> slices;
  timeline.events.for_each_slice([&](const Slice& slice) { slices.push_back(slice); });
  return slices;
}

std::vector<Arrow> arrows_of(const Timeline& timeline) {
  std::vector<Arrow> arrows;
  timeline.events.for_each_arrow([&](const Arrow& arrow) { arrows.push_back(arrow); });
  return arrows;
}

Result round_result() {
  Result result{.scenario = {.name = "round",
                             .chip = round_chip(),
                             .workload = operator_for(MatmulSpec{.shape = {256, 256, 256}})},
                .tensors = {{.name = "a"}, {.name = "b"}}};
  for (const int index : {0, 1}) {
    CoreCounters core{.core = aic_number(index),
                      .start = {10'000},
                      .end = {90'000},
                      .gm_read = 8_MiB,
                      .gm_written = 1_MiB,
                      .fixpipe_written = 1_MiB,
                      .l2 = {.read_hits = 303, .read_misses = 101},
                      .conflict_stall = {8'000},
                      .conflict_stall_by_tensor = {{2'000}, {6'000}}};
    core.busy[Pipe::kMte2] = {60'000};
    core.busy[Pipe::kM] = {40'000};
    core.busy[Pipe::kFix] = {10'000};
    result.counters.cores.push_back(core);
  }
  result.counters.task_duration = {100'000};
  result.counters.hbm_read = 4_MiB;
  result.counters.critical_path[Cause::kLaunch] = {20'000};
  result.counters.critical_path[Cause::kMac] = {10'000};
  result.counters.critical_path[Cause::kMte2] = {30'000};
  result.counters.critical_path[Cause::kAddressConflict] = {40'000};
  result.counters.critical_waits[Pipe::kMte2][Cause::kAddressConflict] = {40'000};
  result.counters.waits_by_tensor.resize(2);
  result.counters.waits_by_tensor[1][Pipe::kMte2][Wait::kAddressConflict] = {12'000};
  return summarized(result);
}

Result summarized(Result result) {
  result.summary = summarize(result.scenario.chip, result.counters);
  return result;
}

}  // namespace cubesim
