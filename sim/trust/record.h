// What the model has been checked on, and how far off it was.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/reports/validation.h"
#include "sim/trust/expected_error.h"

namespace cubesim {

using Coverage = std::map<std::string, std::set<std::string>, std::less<>>;  // The traits, by architecture.

struct ValidationRecord {
  std::map<std::string, double, std::less<>> mean_errors;  // By confidence, and of the "ratios" within groups.
  Coverage covered;
  std::vector<MeasuredCase> cases;  // Predictions of what their fit had not seen.

  // For a resolved scenario with a trait that no measurement of its architecture has.
  [[nodiscard]] std::optional<std::string> warning_for(const Scenario& scenario) const;
};

// The record of scenarios/silicon, which is built in from the files of data/.
const ValidationRecord& validated_record();

// The traits of the measured scenarios of high and medium confidence. Throws InputError for one that cannot be planned.
Coverage coverage_of(std::span<const Scenario> scenarios);
// Its cases are those of low confidence, as no fit sees them.
ValidationRecord make_record(std::span<const Scenario> scenarios, const Validation& validation);
// One for each check, which is of one of these scenarios.
std::vector<MeasuredCase> cases_of(std::span<const Scenario> scenarios, std::span<const ScenarioCheck> checks);

// The texts of several records, joined, read as one.
std::string record_text(const ValidationRecord& record);
ValidationRecord parse_record(std::string_view text);

}  // namespace cubesim
