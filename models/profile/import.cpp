#include "models/profile/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/scenario/plan.h"

namespace cubesim {
namespace {

std::string imported_name(const ProfiledMatmul& matmul) {
  const MatmulSpec& spec = matmul.spec;
  return fmt::format("{}-{}{}x{}x{}-{}{}{}{}", lower_case(matmul.type),
                     spec.batch > 1 ? fmt::format("{}x", spec.batch) : "", spec.shape.m, spec.shape.n, spec.shape.k,
                     name_of(spec.a.dtype), spec.a.transpose ? "-ta" : "", spec.b.transpose ? "-tb" : "",
                     spec.bias ? "-bias" : "");
}

Measured imported_measurement(const ProfiledMatmul& matmul, Confidence confidence) {
  Measured measured{
      .source = repaired_utf8(std::filesystem::path(matmul.first_row.file).filename().string()),
      .confidence = confidence,
      .note = matmul.launches > 1 ? fmt::format("The median of {} launches.", matmul.launches) : "One launch."};
  // The mean of two middle values would otherwise show its binary rounding.
  for (const auto& [key, median] : matmul.medians)
    measured.figures[key] = std::max(std::round(median * 1e4), 1.0) / 1e4;
  for (const std::string& assumption : matmul.assumptions) measured.note += " " + assumption;
  return measured;
}

Scenario imported_scenario(const ProfiledMatmul& matmul, const Chip& chip, Confidence confidence) {
  MatmulSpec spec = matmul.spec;
  if (matmul.blocks > 0 && matmul.blocks < chip.aics) spec.tiling.cores = matmul.blocks;
  return {.name = imported_name(matmul),
          .description = matmul.name,
          .chip = chip,
          .workload = spec,
          .measured = imported_measurement(matmul, confidence),
          .source = {matmul.first_row}};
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
  for (const ProfiledMatmul& matmul : profile.matmuls) blocks = std::max(blocks, matmul.blocks);
  if (blocks > chip.aics) {
    doubts.push_back(fmt::format("A Matmul ran as {} blocks, but {} has {} AICs. Is it the right chip?", blocks,
                                 chip.name, chip.aics));
  }
  return doubts;
}

}  // namespace

Import import_scenarios(const Profile& profile, const Chip& chip, Confidence confidence) {
  Import imported{.skipped = profile.skipped, .warnings = doubts_about_chip(profile, chip)};
  std::map<std::string, int> uses;
  for (const ProfiledMatmul& matmul : profile.matmuls) {
    Scenario scenario = imported_scenario(matmul, chip, confidence);
    try {
      plan(scenario);
    } catch (const InputError& error) {
      imported.skipped.push_back({scenario.name + ": " + error.reason(), matmul.first_row, matmul.launches});
      continue;
    }
    if (const int use = ++uses[scenario.name]; use > 1) scenario.name += fmt::format("-{}", use);
    imported.matmuls.push_back(
        {std::move(scenario), matmul.launches, {matmul.medians.at("task_duration_us")}, matmul.total_time});
  }
  if (!imported.matmuls.empty()) return imported;
  throw InputError(
      {imported.skipped.back().first_row.file}, "",
      fmt::format("none of its Matmuls can run on {}, such as {}", chip.name, skipped_text(imported.skipped.back())),
      "Check --chip");
}

}  // namespace cubesim
