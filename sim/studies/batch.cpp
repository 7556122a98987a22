#include "sim/studies/batch.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/simulate.h"

namespace cubesim {

std::string encode_outline(const RunOutline& outline) {
  nlohmann::json line{{"reason", outline.reason}, {"warnings", outline.warnings}};
  if (outline.expected_error) line["expected_error"] = *outline.expected_error;
  if (outline.summary) {
    line["bound"] = outline.summary->bound;
    for (const Figure& figure : outline.summary->figures) line["figures"].push_back(figure.value);
  }
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<RunOutline> decode_outline(std::string_view line) {
  try {
    const auto fields = nlohmann::json::parse(line);
    RunOutline outline{.reason = fields.at("reason"), .warnings = fields.at("warnings")};
    if (fields.contains("expected_error")) outline.expected_error = fields.at("expected_error").get<double>();
    if (!fields.contains("figures")) return outline;
    Summary summary = summarize(Chip{}, RunCounters{});
    const std::vector<double> values = fields.at("figures");
    if (values.size() != summary.figures.size()) return std::nullopt;
    for (std::size_t i = 0; i < values.size(); ++i) summary.figures[i].value = values[i];
    summary.bound = fields.at("bound");
    outline.summary = std::move(summary);
    return outline;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string simulate_encoded(const Scenario& scenario) {
  Result result = simulate(scenario);
  return encode_outline({.summary = std::move(result.summary),
                         .warnings = std::move(result.warnings),
                         .expected_error = result.expected_error});
}

RunOutline outline_of(const JobOutcome& outcome) {
  if (outcome.status == JobOutcome::Status::kNotRun) return {.reason = "The time ran out."};
  if (!outcome.done()) return {.reason = outcome.reason};
  return decode_outline(outcome.bytes).value_or(RunOutline{.reason = "A figure of the result is not a number."});
}

std::vector<RunOutline> outlines_of(std::span<const JobOutcome> outcomes) {
  std::vector<RunOutline> outlines(outcomes.size());
  std::ranges::transform(outcomes, outlines.begin(), outline_of);
  return outlines;
}

std::vector<RunOutline> simulate_all(std::span<const Scenario> scenarios, const PoolOptions& options) {
  const Job job = [&](std::size_t index) { return simulate_encoded(scenarios[index]); };
  return outlines_of(run_jobs(scenarios.size(), job, options));
}

}  // namespace cubesim
