#include "plots/terminal/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/text/explanation.h"
#include "plots/text/line_rows.h"
#include "plots/text/safe_text.h"
#include "plots/text/scenario_text.h"
#include "plots/text/step_rows.h"
#include "plots/text/table.h"
#include "plots/text/verdict.h"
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
  std::string line = fmt::format("{}: {} {}", result.list ? "Total" : "Task duration", to_text(result.duration()),
                                 expected_error_text(result));
  if (const auto& measured = result.scenario.measured) {
    const auto silicon = measured->figures.find("task_duration_us");
    if (silicon != measured->figures.end()) {
      line += fmt::format(" (measured on silicon: {})", to_text(Microseconds{silicon->second}));
    }
  }
  return line + '\n' + wrapped(terminal_safe(limit_sentence(result)));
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
  std::vector<std::string> kinds;
  for (const CoreKind kind : {CoreKind::kAic, CoreKind::kAiv}) {
    constexpr Microseconds kLeastShown{0.005};
    const Microseconds mean{result.summary[fmt::format("{}_address_conflict_stall_us", name_of(kind))]};
    if (mean < kLeastShown) continue;
    std::vector<std::string> parts;
    for (std::size_t tensor = 0; tensor < result.tensors.size(); ++tensor) {
      Cycles total;
      for (const CoreCounters& core : result.counters.cores) {
        if (core.core.kind == kind) total += core.conflict_stall_by_tensor.at(tensor);
      }
      const Microseconds part = total / static_cast<double>(cores_used(result, kind)) / result.scenario.chip.clock;
      if (part > kLeastShown) parts.push_back(fmt::format("{} {:.2f}", result.tensors[tensor].name, part.count));
    }
    kinds.push_back(fmt::format("{} per {}{}", to_text(mean), kind == CoreKind::kAic ? "AIC" : "AIV",
                                parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "))));
  }
  return kinds.empty() ? "none" : fmt::format("{}", fmt::join(kinds, "; "));
}

// The busiest first.
std::string pipes_phrase(const Result& result, CoreKind kind) {
  std::vector<Figure> ratios;
  std::ranges::copy_if(result.summary.figures, std::back_inserter(ratios), [&](const Figure& figure) {
    return figure.key.starts_with(name_of(kind)) && figure.key.ends_with("_ratio");
  });
  std::ranges::stable_sort(ratios, std::greater{}, &Figure::value);
  std::vector<std::string> pipes;
  for (const auto& [key, value, whole] : ratios) {
    const std::size_t start = key.find('_') + 1;
    pipes.push_back(fmt::format("{} {:.0f}%", key.substr(start, key.rfind('_') - start), 100 * value));
  }
  return fmt::format("{}", fmt::join(pipes, ", "));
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
  if (result.list && result.list->fixed > Microseconds{}) {
    const double share = ratio(result.list->fixed, result.duration());
    table.add_row({"fixed", to_text(result.list->fixed), percent_text(share), share_bar(share), "not simulated"});
  }
  return table.text(kSummaryIndent);
}

std::string lines_section(const Result& result, bool is_brief) {
  const std::string grid = terminal_grid(costliest_lines(result, is_brief ? 5 : 20));
  return grid.empty() ? "" : "\n" + grid.substr(0, grid.size() - 1);
}

std::string list_text(const Result& result, const std::vector<StepRow>& rows) {
  std::string text = fmt::format("{}\n{}\n{}\n{}", terminal_safe(result.scenario.name), facts_section(result),
                                 duration_section(result), terminal_grid(step_grid(result, rows)));
  const StepsResult& list = result.list.value();
  const std::string measured = measured_steps_sentence(list);
  return text + wrapped(fmt::format("{}{}--step NAME shows one step in full.", measured.empty() ? "" : measured + " ",
                                    list.repeat > 1 ? "A step's time is the mean of its repeats. " : ""));
}

}  // namespace

std::string brief_text(const Result& result) {
  if (result.list) return list_text(result, main_rows(*result.list)) + lines_section(result, true);
  const Summary& summary = result.summary;
  const std::vector<Fact> facts = scenario_facts(result);
  Table about({{""}, {""}});
  for (const Fact& fact : std::span(facts).first(2)) about.add_row({fact.label, fact.value});
  if (const std::string label = result.scenario.workload->label(); !label.empty()) {
    about.add_row({"kernel", label});
  } else {
    for (const Fact& fact : std::span(facts).subspan(2)) about.add_row({fact.label, fact.value});
  }
  Table figures({{""}, {""}});
  if (uses(result, CoreKind::kAic)) figures.add_row({"AIC pipes busy", pipes_phrase(result, CoreKind::kAic)});
  if (uses(result, CoreKind::kAiv)) figures.add_row({"AIV pipes busy", pipes_phrase(result, CoreKind::kAiv)});
  const auto usage = [&](const char* name, const char* key) {
    return std::pair{summary[key] > 0, fmt::format("{} {:.0f}%", name, summary[key])};
  };
  figures.add_row({"Bandwidth used", phrases({usage("GM to L1", "gm_to_l1_bw_usage_pct"),
                                              usage("L2", "l2_bw_usage_pct"),
                                              {true, usage("HBM", "hbm_bw_usage_pct").second}}) +
                                         fmt::format("; L2 hit rate {:.0f}%", 100 * summary["l2_hit_rate"])});
  figures.add_row({"Conflict stalls", conflicts_phrase(result)});
  return fmt::format("{}\n{}\n{}\n{}", terminal_safe(result.scenario.name), about.text(kSummaryIndent),
                     duration_section(result), figures.text(kSummaryIndent) + lines_section(result, true));
}

std::string summary_text(const Result& result) {
  if (result.list) {
    return fmt::format("{}\n{}\n{}\n{}", list_text(result, rows_in_order(*result.list)), pipes_section(result),
                       traffic_section(result), critical_path_section(result) + lines_section(result, false));
  }
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", terminal_safe(result.scenario.name), facts_section(result),
                     duration_section(result), pipes_section(result), traffic_section(result), rates_section(result),
                     critical_path_section(result) + lines_section(result, false));
}

}  // namespace cubesim
