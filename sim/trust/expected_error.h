// What errors on measured cases, none of which its fit had seen, say about a new case.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/reports/error_scale.h"
#include "models/scenario/scenario.h"

namespace cubesim {

inline constexpr const char* kChangedChipTrait = "a chip with changed parameters";

inline constexpr std::size_t kCasesForOwnKind = 10;  // Fewer cases of a trait only join the known kernels.

struct CaseKind {
  std::string architecture;
  std::string family;
  std::vector<std::string> traits;  // The things that bring a part of the model into play.
  bool operator==(const CaseKind&) const = default;
};

// Of a resolved scenario. Chips of one architecture share their parameters, so a chip's name is no trait.
CaseKind kind_of(const Scenario& scenario);

struct MeasuredCase {
  std::string name;
  std::string group;   // May be empty.
  bool known = false;  // Its kernel is known, so it is in the fit, and `predicted` is from a fit without its group.
  double measured = 0;
  double predicted = 0;
  CaseKind kind;

  // How far silicon is from the prediction, as a share of the prediction.
  [[nodiscard]] double distance() const;
  bool operator==(const MeasuredCase&) const = default;
};

struct ErrorEstimate {
  std::optional<double> expected;  // A distance that four in five cases of the kind stay inside.
  ErrorScale scale;
};

// The evidence is the known kernels of the same family and architecture. A trait that none of them has brings in the
// cases that do have it; with several such traits the largest error holds. A trait that no case has leaves no
// `expected`.
ErrorEstimate estimate_error(std::span<const MeasuredCase> cases, const CaseKind& kind);

}  // namespace cubesim
