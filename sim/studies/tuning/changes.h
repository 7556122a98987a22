// Telling two kernels apart by their keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/scenario/document.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// What a scenario computes and where, without how.
std::string task_text(const Scenario& scenario);

struct KeyValue {
  int stage = 0;
  std::string path;
  std::string value;  // YAML.
};

// What turns one resolved scenario into another, by stage. A key that is to go has the value null.
std::vector<KeyValue> changed_keys(const Scenario& from, const Scenario& to);

// Each setting is KEY=VALUE. Errors name `flag` as its place.
ScenarioDocument with_settings(ScenarioDocument document, const std::vector<std::string>& settings, const char* flag);

// What the vendor's library would run for a resolved scenario. Empty if it has nothing for it, or if that is the
// scenario.
std::optional<Scenario> as_the_library_runs_it(const Scenario& resolved);

struct KernelChange {
  std::string description;  // Keys and values as a scenario spells them.
  Scenario scenario;        // With this change and all before it.
};

// The way from one resolved scenario to another, in steps that each give a kernel that the chip accepts.
std::vector<KernelChange> changes_between(const Scenario& from, const Scenario& to);

}  // namespace cubesim
