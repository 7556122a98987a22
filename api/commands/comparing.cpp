#include "api/commands/comparing.h"

#include <algorithm>

#include "models/input/text.h"
#include "plots/terminal/comparison.h"
#include "sim/studies/compare.h"

namespace cubesim {

ComparedScenarios compared_scenarios(const std::vector<ScenarioDocument>& documents, const Options& options) {
  const std::vector<Toggle> toggles = parse_toggles(options.values("toggle"));
  const bool asks_for_library = options.has("library");
  const bool is_alone = toggles.empty() && documents.size() == 1;
  std::vector<Scenario> scenarios;
  for (const ScenarioDocument& document : documents) {
    std::ranges::move(toggle_variants(document, toggles), std::back_inserter(scenarios));
    if (!asks_for_library && !is_alone) continue;
    if (std::optional<Scenario> library = library_variant(document)) {
      scenarios.push_back(std::move(*library));
    } else if (asks_for_library) {
      throw InputError({"--library"}, "",
                       in_quotes(document.name()) + " runs the library already, or is nothing that the library has",
                       "Leave the flag out");
    }
  }
  if (scenarios.size() < 2) {
    throw InputError({}, "", "one scenario has nothing to be compared with",
                     "Give another, or a toggle such as --toggle k_stagger");
  }
  // With toggles or the library, each scenario is its own baseline.
  const std::size_t group_size = scenarios.size() / (toggles.empty() && !asks_for_library ? 1 : documents.size());
  return {std::move(scenarios), group_size};
}

std::string comparisons_text(std::span<const Result> results, std::size_t group_size) {
  std::string text;
  for (std::size_t first = 0; first < results.size(); first += group_size)
    text += (first > 0 ? "\n" : "") + comparison_text(results.subspan(first, group_size));
  return text;
}

}  // namespace cubesim
