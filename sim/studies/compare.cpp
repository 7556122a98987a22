#include "sim/studies/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/value_list.h"
#include "models/scenario/keys.h"
#include "models/scenario/spellings.h"
#include "models/scenario/steps/steps.h"
#include "models/scenario/writer.h"
#include "sim/studies/tuning/changes.h"

namespace cubesim {
namespace {

constexpr const char* kToggleFlag = "--toggle";

std::string toggle_key(const std::string& label) {
  std::string key = usual_key(label);
  const std::string section = key.substr(0, key.find('.'));
  return std::ranges::count(keys_at(""), section) > 0 || with_section(label).empty() ? key : with_section(label);
}

Toggle parse_toggle(const std::string& text) {
  const std::size_t equals = text.find('=');
  Toggle toggle{.label = text.substr(0, equals)};
  toggle.key = toggle_key(toggle.label);
  if (equals == std::string::npos) {
    toggle.values = {"false", "true"};
    return toggle;
  }
  const std::vector<std::string> values = split_value_list(text.substr(equals + 1));
  if (values.size() == 1) toggle.values.emplace_back();
  toggle.values.insert(toggle.values.end(), values.begin(), values.end());
  return toggle;
}

struct ToggledDocument {
  ScenarioDocument document;
  std::string settings;
};

std::vector<ToggledDocument> with_each_value(const std::vector<ToggledDocument>& variants, const Toggle& toggle) {
  std::vector<ToggledDocument> product;
  for (const ToggledDocument& variant : variants) {
    const std::string lead = variant.settings + (variant.settings.empty() ? "" : ", ") + toggle.label;
    for (const std::optional<std::string>& value : toggle.values) {
      product.push_back(
          value ? ToggledDocument{variant.document.with(toggle.key, *value, kToggleFlag), lead + "=" + *value}
                : ToggledDocument{variant.document, lead + " as written"});
    }
  }
  return product;
}

// Empty for a document that is whole only with its toggles' values.
std::optional<Scenario> scenario_as_written(const ScenarioDocument& document) {
  try {
    return document.scenario();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void check_is_a_switch(const ScenarioDocument& document, const Toggle& toggle) {
  if (toggle.values != decltype(toggle.values){"false", "true"}) return;
  const Key* key = find_key(toggle.key);
  if (!scenario_as_written(document) || (key != nullptr && std::ranges::count(key->binding.form.words, "true") > 0))
    return;
  if (scenario_as_written(document.with(toggle.key, "true", kToggleFlag))) return;
  throw InputError({kToggleFlag}, toggle.key, "this key is not one that is off or on",
                   fmt::format("Give its values, as in --toggle {}=V1,V2", toggle.label));
}

}  // namespace

std::vector<Toggle> parse_toggles(const std::vector<std::string>& texts) {
  constexpr std::size_t kMostVariants = 256;
  std::vector<Toggle> toggles;
  std::size_t variants = 1;
  for (const std::string& text : texts) {
    Toggle toggle = parse_toggle(text);
    if (std::ranges::count(toggles, toggle.key, &Toggle::key) > 0) {
      throw InputError({kToggleFlag}, toggle.key, "this key is toggled twice", "Put all its values in one list");
    }
    variants *= toggle.values.size();
    if (variants > kMostVariants) {
      throw InputError({kToggleFlag}, "", fmt::format("the toggles make over {} runs", kMostVariants),
                       "Use cubesim sweep");
    }
    toggles.push_back(std::move(toggle));
  }
  return toggles;
}

std::vector<Scenario> toggle_variants(const ScenarioDocument& document, const std::vector<Toggle>& toggles) {
  std::vector<ToggledDocument> variants{{document, ""}};
  for (const Toggle& toggle : toggles) {
    check_is_a_switch(document, toggle);
    variants = with_each_value(variants, toggle);
  }
  const std::optional<Scenario> written = scenario_as_written(document);
  std::vector<Scenario> scenarios;
  for (const ToggledDocument& variant : variants) {
    Scenario& scenario = scenarios.emplace_back(variant.document.scenario());
    // What silicon took belongs to the kernel that was measured.
    if (!written || to_yaml(scenario) != to_yaml(*written)) forget_measurements(scenario);
    if (!variant.settings.empty()) scenario.name += " (" + repaired_utf8(variant.settings) + ")";
  }
  return scenarios;
}

std::optional<Scenario> library_variant(const ScenarioDocument& document) {
  const std::vector<std::string> settings = document.scenario().workload->library_settings();
  if (settings.empty()) return std::nullopt;
  Scenario scenario = with_settings(document, settings, "--library").scenario();
  forget_measurements(scenario);
  scenario.name += " (library)";
  return scenario;
}

}  // namespace cubesim
