#include "plots/text/scenario_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

std::string chip_phrases(const Result& result) {
  const Scenario& scenario = result.scenario;
  const auto count = [&](CoreKind kind) { return cores_used(result, kind); };
  std::string text =
      phrases({{true, fmt::format("{} at {:g} GHz", scenario.chip.name, scenario.chip.clock.count)},
               {count(CoreKind::kAic) > 0, fmt::format("{} of {} AICs", count(CoreKind::kAic), scenario.chip.aics)},
               {count(CoreKind::kAiv) > 0, fmt::format("{} of {} AIVs", count(CoreKind::kAiv), scenario.chip.aivs)},
               {scenario.context.has_value(), "L2 as the steps before leave it"},
               {!scenario.context && scenario.l2.tensors.empty(), scenario.l2.warm ? "warm L2" : "cold L2"}});
  if (scenario.context) return text;
  for (const std::string& tensor : scenario.l2.tensors) text += ", " + tensor + " in L2";
  return text;
}

// The length of the longest start that all names share and that ends with a separator, such as ": " or " (".
std::size_t shared_lead(std::span<const Result> results) {
  std::string_view lead = results.front().scenario.name;
  for (const Result& result : results) {
    const std::string& name = result.scenario.name;
    lead = lead.substr(0, static_cast<std::size_t>(std::ranges::mismatch(lead, name).in1 - lead.begin()));
  }
  std::size_t length = 0;
  for (const std::string_view separator : {": ", ", ", " (", " ["}) {
    const std::size_t at = lead.rfind(separator);
    if (at != std::string_view::npos) length = std::max(length, at + separator.size());
  }
  return length;
}

}  // namespace

std::vector<Fact> scenario_facts(const Result& result) {
  std::vector<Fact> facts = result.scenario.workload->facts(result.tensors);
  facts.insert(facts.begin(), {"chip", chip_phrases(result)});
  return facts;
}

std::vector<Fact> shared_facts(std::span<const Result> results) {
  std::vector<Fact> shared = scenario_facts(results.front());
  for (const Result& result : results) {
    const std::vector<Fact> own = scenario_facts(result);
    std::erase_if(shared, [&](const Fact& fact) { return std::ranges::count(own, fact) == 0; });
  }
  return shared;
}

RunNames run_names(std::span<const Result> results) {
  const std::size_t lead = results.size() > 1 ? shared_lead(results) : 0;
  const std::string& first = results.front().scenario.name;
  const bool bracketed = lead > 0 && first[lead - 1] != ' ';
  RunNames names{.shared = first.substr(0, lead > 0 ? lead - 2 : 0)};
  for (const Result& result : results) {
    std::string own = result.scenario.name.substr(lead);
    if (bracketed && (own.ends_with(')') || own.ends_with(']'))) own.pop_back();
    const auto same_name = [&](const Result& other) { return other.scenario.name == result.scenario.name; };
    if (own.empty() || std::ranges::count_if(results, same_name) > 1) {
      own += fmt::format("{}#{}", own.empty() ? "" : " ", names.own.size() + 1);
    }
    names.own.push_back(own);
  }
  return names;
}

}  // namespace cubesim
