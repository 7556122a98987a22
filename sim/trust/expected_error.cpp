#include "sim/trust/expected_error.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <tuple>
#include <utility>

#include "models/operators/family.h"

namespace cubesim {
namespace {

using Evidence = std::vector<const MeasuredCase*>;

constexpr double kShareInside = 0.8;
constexpr std::size_t kFewestCases = 4;  // With fewer, not even the worst of them holds four in five.

constexpr double kCloseTimes = 1.5;      // The ratio of times that are further apart says nothing about ties.
constexpr double kRunToRunNoise = 0.02;  // Of silicon itself.

template <typename Test>
Evidence cases_where(const Evidence& cases, Test test) {
  Evidence chosen;
  std::ranges::copy_if(cases, std::back_inserter(chosen), [&](const MeasuredCase* one) { return test(*one); });
  return chosen;
}

Evidence cases_with(const Evidence& cases, const std::string& trait) {
  return cases_where(cases, [&](const MeasuredCase& one) { return std::ranges::count(one.kind.traits, trait) > 0; });
}

// A new value is as likely to take any of the n + 1 ranks, so this is the one that it stays below with that chance.
double bound_for_share(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size() + 1) - 1e-9));
  return values[std::min(rank, values.size()) - 1];
}

double distance_for_share(const Evidence& cases, double share) {
  std::vector<double> distances;
  std::ranges::transform(cases, std::back_inserter(distances), &MeasuredCase::distance);
  return bound_for_share(std::move(distances), share);
}

double ratio_error_of(const MeasuredCase& one, const MeasuredCase& other) {
  return std::abs(one.predicted / other.predicted / (one.measured / other.measured) - 1);
}

double worst_error_of_trait(const Evidence& cases, const std::string& trait) {
  double worst = 0;
  for (const MeasuredCase* with : cases_with(cases, trait)) {
    CaseKind rest = with->kind;
    std::erase(rest.traits, trait);
    for (const MeasuredCase* without : cases) {
      if (!with->group.empty() && without->group == with->group && without->kind == rest)
        worst = std::max(worst, ratio_error_of(*with, *without));
    }
  }
  return worst;
}

// Over the neighbours by time within each group.
double median_ratio_error(Evidence cases) {
  std::ranges::sort(cases, {}, [](const MeasuredCase* one) { return std::tie(one->group, one->measured, one->name); });
  std::vector<double> errors;
  for (std::size_t i = 1; i < cases.size(); ++i) {
    const MeasuredCase& faster = *cases[i - 1];
    const MeasuredCase& slower = *cases[i];
    if (slower.group.empty() || slower.group != faster.group || slower.measured > kCloseTimes * faster.measured)
      continue;
    errors.push_back(ratio_error_of(slower, faster));
  }
  return bound_for_share(std::move(errors), 0.5);
}

}  // namespace

CaseKind kind_of(const Scenario& scenario) {
  CaseKind kind{scenario.chip.architecture, std::string(scenario.workload->judged_as().name),
                scenario.workload->traits()};
  if (std::ranges::count(scenario.chip.all_parameters(), Origin::kUser, &Parameter::origin) > 0) {
    kind.traits.insert(kind.traits.begin(), kChangedChipTrait);
  }
  if (scenario.l2.warm || !scenario.l2.tensors.empty()) kind.traits.emplace_back("a warm L2");
  return kind;
}

double MeasuredCase::distance() const { return std::abs(measured / predicted - 1); }

ErrorEstimate estimate_error(std::span<const MeasuredCase> cases, const CaseKind& kind) {
  const auto is_known = [](const MeasuredCase& one) { return one.known; };
  Evidence all;
  for (const MeasuredCase& one : cases) all.push_back(&one);
  const Evidence family = cases_where(all, [&](const MeasuredCase& one) { return one.kind.family == kind.family; });
  const Evidence here =
      cases_where(family, [&](const MeasuredCase& one) { return one.kind.architecture == kind.architecture; });
  Evidence known = cases_where(here, is_known);

  ErrorScale scale{kind.architecture + ' ' + kind.family};
  std::vector<Evidence> samples;
  Evidence few;
  bool measured = true;
  for (const std::string& trait : kind.traits) {
    scale.of_traits[trait] = worst_error_of_trait(cases_where(family, is_known), trait);
    if (!cases_with(known, trait).empty()) continue;
    Evidence having = cases_with(here, trait);
    if (having.empty()) having = cases_with(family, trait);
    measured = measured && !having.empty();
    if (having.size() < kCasesForOwnKind || std::ranges::all_of(having, &MeasuredCase::known)) {
      std::ranges::copy_if(having, std::back_inserter(few),
                           [&](const auto* one) { return std::ranges::count(few, one) == 0; });
    } else {
      scale.kind += ", " + trait;
      samples.push_back(std::move(having));
    }
  }
  if (samples.empty()) {
    known.insert(known.end(), few.begin(), few.end());
    measured = measured && known.size() >= kFewestCases;
    samples.push_back(std::move(known));
  }

  double expected = 0;
  for (const Evidence& sample : samples) {
    expected = std::max(expected, distance_for_share(sample, kShareInside));
    scale.of_time = std::max(scale.of_time, distance_for_share(sample, 0.5));
  }
  scale.of_ratio = std::max(kRunToRunNoise, median_ratio_error(cases_where(all, is_known)));
  return {measured ? std::optional(expected) : std::nullopt, scale};
}

}  // namespace cubesim
