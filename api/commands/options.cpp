#include "api/commands/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/base/errors.h"
#include "models/input/numbers.h"
#include "models/input/text.h"

namespace cubesim {

std::optional<std::string> Options::value(std::string_view option) const {
  return has(option) ? std::optional(values(option).back()) : std::nullopt;
}

std::vector<std::string> Options::values(std::string_view option) const {
  const auto found = values_.find(option);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<double> Options::number(std::string_view option, double low, double high) const {
  const std::optional<std::string> text = value(option);
  if (!text) return std::nullopt;
  const std::optional<double> parsed = parse_number(*text);
  if (!parsed || *parsed < low || *parsed > high) {
    refuse_option(option, in_quotes(*text) + " is not valid", fmt::format("Use a number from {} to {}", low, high));
  }
  return parsed;
}

std::optional<std::int64_t> Options::integer(std::string_view option, std::int64_t low, std::int64_t high) const {
  constexpr double kLargestExact = 0x1p53;
  const std::optional<double> parsed =
      number(option, static_cast<double>(low), std::min(kLargestExact, static_cast<double>(high)));
  if (!parsed) return std::nullopt;
  if (*parsed != std::floor(*parsed)) {
    refuse_option(option, fmt::format("{} is not a whole number", *parsed), "Round it");
  }
  return static_cast<std::int64_t>(*parsed);
}

void refuse_option(std::string_view option, const std::string& problem, const std::string& remedy) {
  throw InputError({"--" + std::string(option)}, "", problem, remedy);
}

int worker_count(const Options& options) {
  constexpr std::int64_t kMostWorkers = 1024;
  return static_cast<int>(options.integer("jobs", 1, kMostWorkers).value_or(0));
}

}  // namespace cubesim
