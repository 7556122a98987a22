#include "plots/terminal/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/text/explanation.h"
#include "plots/text/safe_text.h"
#include "plots/text/scenario_text.h"
#include "plots/text/table.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

constexpr std::size_t kSummaryIndent = 2;

std::string share_bar(double share) {
  constexpr long kWidth = 20;
  const long filled = std::clamp(std::lround(share * kWidth), 0L, kWidth);
  return std::string(filled, '#') + std::string(kWidth - filled, '.');
}

std::string facts_section(const Result& result) {
  Table table({{""}, {""}});
  for (const Fact& fact : scenario_facts(result)) table.add_row({fact.label, fact.value});
  return table.text(kSummaryIndent);
}

std::string duration_section(const Result& result) {
  std::string line = "Task duration: " + to_text(result.duration());
  if (const auto& measured = result.scenario.measured) {
    const auto silicon = measured->figures.find("task_duration_us");
    if (silicon != measured->figures.end()) {
      line += fmt::format(" (measured on silicon: {})", to_text(Microseconds{silicon->second}));
    }
  }
  return line + '\n' + wrapped(limit_sentence(result));
}

std::string pipes_section(const Result& result) {
  Table table({{"Pipe"}, {"time", Align::kRight}, {"ratio", Align::kRight}, {""}});
  for (const CoreKind kind : {CoreKind::kAic, CoreKind::kAiv}) {
    if (!uses(result, kind)) continue;
    const std::string prefix(name_of(kind));
    table.add_row({prefix + " (mean)", to_text(Microseconds{result.summary[prefix + "_time_mean_us"]})});
    for (const Figure& figure : result.summary.figures) {
      if (!figure.key.starts_with(prefix) || !figure.key.ends_with("_ratio")) continue;
      const std::string pipe(figure.key.substr(0, figure.key.rfind('_')));
      table.add_row(
          {pipe, to_text(Microseconds{result.summary[pipe + "_time_us"]}), to_text(figure), share_bar(figure.value)});
    }
  }
  return table.text(kSummaryIndent);
}

std::string traffic_section(const Result& result) {
  const Summary& summary = result.summary;
  Table table({{"Traffic"}, {"bytes", Align::kRight}, {"GB/s", Align::kRight}, {"of peak", Align::kRight}, {""}});
  const auto add = [&](const std::string& name, double bytes, std::string_view usage_key) {
    if (bytes == 0) return;
    std::vector<std::string> row{name, to_text(Bytes{std::llround(bytes)}),
                                 fmt::format("{:.0f}", bytes / result.duration().count / 1e3)};
    if (!usage_key.empty()) {
      row.push_back(percent_text(summary[usage_key] / 100));
      row.push_back(share_bar(summary[usage_key] / 100));
    }
    table.add_row(row);
  };
  add("GM to L1", summary["gm_to_l1_bytes"], "gm_to_l1_bw_usage_pct");
  add("GM to UB", summary["gm_to_ub_bytes"], "");
  add("writes to GM", summary["gm_write_bytes"], "");
  add("L2 reads", summary["gm_to_l1_bytes"] + summary["gm_to_ub_bytes"], "l2_bw_usage_pct");
  add("HBM", summary["hbm_read_bytes"] + summary["hbm_write_bytes"], "hbm_bw_usage_pct");
  return table.text(kSummaryIndent);
}

std::string conflicts_phrase(const Result& result) {
  const Microseconds mean{result.summary["address_conflict_stall_us"]};
  if (mean.count == 0) return "none";
  const std::vector<Microseconds> stalls = conflict_stall_by_tensor(result);
  std::string parts;
  for (std::size_t tensor = 0; tensor < stalls.size(); ++tensor) {
    if (stalls[tensor].count < 0.005) continue;
    parts += fmt::format("{}{} {:.2f}", parts.empty() ? " (" : ", ", result.tensors[tensor].name, stalls[tensor].count);
  }
  return to_text(mean) + " per core" + parts + (parts.empty() ? "" : ")");
}

std::string rates_section(const Result& result) {
  const Summary& summary = result.summary;
  Table table({{""}, {""}});
  table.add_row({"L2 hit rate", fmt::format("{} (HBM: {} read, {} written)", percent_text(summary["l2_hit_rate"]),
                                            to_text(result.counters.hbm_read), to_text(result.counters.hbm_written))});
  table.add_row({"Conflict stalls", conflicts_phrase(result)});
  if (summary["cube_utilization_pct"] > 0) {
    table.add_row({"Cube arithmetic", percent_text(summary["cube_utilization_pct"] / 100) + " of the chip's peak"});
  }
  if (uses(result, CoreKind::kAic) && uses(result, CoreKind::kAiv)) {
    table.add_row({"KFC messages", summary["kfc_messages"] == 0
                                       ? "none"
                                       : fmt::format("{:.0f}; an AIC waits {} for them", summary["kfc_messages"],
                                                     to_text(Microseconds{summary["kfc_wait_us"]}))});
  }
  return table.text(kSummaryIndent);
}

std::string critical_path_section(const Result& result) {
  auto causes = kCauses;
  std::ranges::stable_sort(causes, std::greater{}, [&](Cause cause) { return path_time(result, cause); });
  Table table({{"Critical path"}, {"time", Align::kRight}, {"share", Align::kRight}, {""}, {""}});
  for (const Cause cause : causes) {
    const Microseconds time = path_time(result, cause);
    if (time.count < 0.005) continue;
    const double share = ratio(time, result.duration());
    table.add_row({std::string(name_of(cause)), to_text(time), percent_text(share), share_bar(share),
                   std::string(meaning_of(cause))});
  }
  return table.text(kSummaryIndent);
}

}  // namespace

std::string summary_text(const Result& result) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", terminal_safe(result.scenario.name), facts_section(result),
                     duration_section(result), pipes_section(result), traffic_section(result), rates_section(result),
                     critical_path_section(result));
}

}  // namespace cubesim
