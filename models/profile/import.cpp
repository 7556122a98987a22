#include "models/profile/import.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "models/input/slips.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/scenario/plan.h"

namespace cubesim {
namespace {

Measured imported_measurement(const ProfiledOperator& found, Confidence confidence) {
  Measured measured{
      .source = repaired_utf8(std::filesystem::path(found.first_row.file).filename().string()),
      .confidence = confidence,
      .note = found.launches > 1 ? fmt::format("The median of {} launches.", found.launches) : "One launch."};
  // The mean of two middle values would otherwise show its binary rounding.
  for (const auto& [key, median] : found.medians) measured.figures[key] = std::max(std::round(median * 1e4), 1.0) / 1e4;
  for (const std::string& assumption : found.recognised.assumptions) measured.note += " " + assumption;
  return measured;
}

Scenario imported_scenario(const ProfiledOperator& found, const Platform& chip, Confidence confidence) {
  return {.name = lower_case(found.type) + "-" + found.recognised.name,
          .description = found.name,
          .chip = chip,
          .workload = found.recognised.workload,
          .measured = imported_measurement(found, confidence),
          .source = {found.first_row}};
}

std::vector<std::string> doubts_about_chip(const Profile& profile, const Chip& chip) {
  constexpr double kClockTolerance = 0.015;
  std::vector<std::string> doubts;
  if (profile.clock && std::abs(ratio(*profile.clock, chip.clock) - 1) > kClockTolerance) {
    doubts.push_back(
        fmt::format("The profile's cycle counts imply {:.2f} GHz, but {} runs at {:.2f}. Is it the right chip?",
                    profile.clock->count, chip.name, chip.clock.count));
  }
  std::int64_t blocks = 0;
  for (const ProfiledOperator& found : profile.operators) blocks = std::max(blocks, found.is_matmul ? found.blocks : 0);
  if (blocks > chip.aics) {
    doubts.push_back(fmt::format("A launch ran as {} blocks, but {} has {} AICs. Is it the right chip?", blocks,
                                 chip.name, chip.aics));
  }
  return doubts;
}

}  // namespace

Import import_scenarios(const Profile& profile, const Platform& chip, Confidence confidence) {
  Import imported{.skipped = profile.skipped, .others = profile.others, .warnings = doubts_about_chip(profile, chip)};
  std::ranges::copy(chip.warnings, std::back_inserter(imported.warnings));
  const auto garbled = std::ranges::find_if(
      profile.operators, [](const ProfiledOperator& found) { return found.name.find("\uFFFD") != std::string::npos; });
  if (garbled != profile.operators.end()) imported.warnings.push_back(encoding_warning(garbled->first_row));
  std::map<std::string, int> uses;
  for (const ProfiledOperator& found : profile.operators) {
    Scenario scenario = imported_scenario(found, chip, confidence);
    try {
      plan(scenario);
    } catch (const InputError& error) {
      imported.skipped.push_back(
          {scenario.name + ": " + error.reason(), found.first_row, found.launches, found.is_matmul});
      OtherLaunches& other =
          imported.others.try_emplace(found.type, OtherLaunches{.reason = error.reason()}).first->second;
      other.launches += found.launches;
      other.time += found.total_time;
      continue;
    }
    if (const int use = ++uses[scenario.name]; use > 1) scenario.name += fmt::format("-{}", use);
    imported.operators.push_back({std::move(scenario),
                                  found.launches,
                                  {found.medians.at("task_duration_us")},
                                  found.total_time,
                                  static_cast<std::size_t>(&found - profile.operators.data()),
                                  found.is_matmul});
  }
  if (!imported.operators.empty()) return imported;
  throw InputError(
      {imported.skipped.back().first_row.file}, "",
      fmt::format("none of its operators can run on {}, such as {}", chip.name, skipped_text(imported.skipped.back())),
      "Check --chip");
}

}  // namespace cubesim
