#include "plots/json/result_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "models/input/text.h"
#include "models/scenario/writer.h"
#include "plots/figures.h"

namespace cubesim {
namespace {

using ResultJson = nlohmann::ordered_json;

constexpr int kResultVersion = 1;
constexpr const char* kStallsByTensorKey = "address_conflict_stall_by_tensor_us";

void put_figures(ResultJson& object, const std::vector<Figure>& figures) {
  for (const Figure& figure : figures) {
    object[std::string(figure.key)] = figure.whole ? ResultJson(std::llround(figure.value)) : ResultJson(figure.value);
  }
}

ResultJson by_tensor_object(const Result& result, std::vector<Microseconds> times) {
  times.resize(result.tensors.size());
  ResultJson object = ResultJson::object();
  for (std::size_t tensor = 0; tensor < times.size(); ++tensor) {
    object[result.tensors[tensor].name] = times[tensor].count;
  }
  return object;
}

ResultJson core_object(const Result& result, const CoreCounters& core) {
  const Chip& chip = result.scenario.chip;
  ResultJson object;
  object["core"] = core.core.index;
  object["kind"] = name_of(core.core.kind);
  object["time_us"] = (core.time() / chip.clock).count;
  put_figures(object, core_figures(chip, result.counters, core));
  std::vector<Microseconds> stalls;
  for (const Cycles stall : core.conflict_stall_by_tensor) stalls.push_back(stall / chip.clock);
  object[kStallsByTensorKey] = by_tensor_object(result, stalls);
  return object;
}

ResultJson summary_object(const Summary& summary) {
  ResultJson object;
  put_figures(object, summary.figures);
  object["bound"] = summary.bound;
  return object;
}

ResultJson error_pct(const std::optional<double>& share) {
  return share ? ResultJson(expected_error_pct(*share)) : ResultJson();
}

void put_steps(ResultJson& object, const Result& result, const StepsResult& list) {
  object["repeat"] = list.repeat;
  object["simulated_launches"] = list.simulated_launches;
  object["gaps_us"] = list.gaps.count;
  const auto repeat = static_cast<double>(list.repeat);
  for (const StepResult& step : list.steps) {
    ResultJson& row = object["steps"].emplace_back();
    row["name"] = step.name;
    row["simulated"] = step.is_simulated;
    row["summary"] = summary_object(step.summary);
    row["expected_error_pct"] = error_pct(step.expected_error);
    row["share_pct"] = 100 * ratio(step.duration() * repeat, result.duration());
    row["floor_us"] = step.floor.count;
    row["to_win_us"] = step.to_win().count;
    if (step.measured) row["measured_us"] = step.measured->count;
  }
}

ResultJson line_object(const LineCost& cost, Gigahertz clock) {
  const auto time = [&](Cycles cycles) { return (cycles / clock).count; };
  return {{"file", cost.place.file},
          {"line", cost.place.line},
          {"code", cost.code},
          {"kind", name_of(cost.kind)},
          {"pipe", name_of(cost.pipe)},
          {"time_us", time(cost.time())},
          {"hbm_stall_us", time(cost.spent[Activity::kHbmStall])},
          {"l2_stall_us", time(cost.spent[Activity::kL2Stall])},
          {"address_conflict_stall_us", time(cost.spent[Activity::kConflictStall])},
          {"wait_us", time(cost.waits())}};
}

ResultJson result_object(const Result& result) {
  ResultJson object;
  object["version"] = kResultVersion;
  object["name"] = result.scenario.name;
  object["scenario"] = ResultJson::parse(repaired_utf8(to_json_text(result.scenario)));
  object["summary"] = summary_object(result.summary);
  object["expected_error_pct"] = error_pct(result.expected_error);
  if (result.list) put_steps(object, result, *result.list);
  for (const Cause cause : kCauses) {
    object["critical_path"][std::string(name_of(cause)) + "_us"] = path_time(result, cause).count;
  }
  if (result.list) object["critical_path"]["fixed_us"] = result.list->fixed.count;
  object[kStallsByTensorKey] = by_tensor_object(result, conflict_stall_by_tensor(result));
  object["cores"] = ResultJson::array();
  for (const CoreCounters& core : result.counters.cores) object["cores"].push_back(core_object(result, core));
  for (const LineCost& cost : result.lines) object["lines"].push_back(line_object(cost, result.scenario.chip.clock));
  object["warnings"] = result.warnings;
  return object;
}

std::string result_file(const ResultJson& json) {
  return json.dump(2, ' ', false, ResultJson::error_handler_t::replace) + '\n';
}

}  // namespace

std::string result_json(const Result& result) { return result_file(result_object(result)); }

std::string summary_json(const Summary& summary) { return summary_object(summary).dump(); }

std::string results_json(std::span<const Result> results) {
  ResultJson array = ResultJson::array();
  for (const Result& result : results) array.push_back(result_object(result));
  return result_file(array);
}

}  // namespace cubesim
