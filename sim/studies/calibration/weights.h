// What a fit minimises. An error is the logarithm of predicted over measured, and a weight multiplies its square.
#pragma once

namespace cubesim::fit_weights {

// The judged time of a scenario, by its confidence.
inline constexpr double kHigh = 1.0;
inline constexpr double kMedium = 0.5;

// Each other measured time, against its scenario's weight.
inline constexpr double kOtherTime = 0.15;
// This share of the judged time is added to both sides of another time, so that a tiny one cannot dominate.
inline constexpr double kOtherTimeCushion = 0.25;

// The ratio of a group's two scenarios, whatever their confidence: what was inferred about them is in both. A larger
// group has the same weight on the mean square of its ratios.
inline constexpr double kRatio = 1.5;

// An error counts by its square below this size and by its size above it, so one miss cannot drag the rest.
inline constexpr double kRobustScale = 0.05;

// Moving a parameter across its whole range costs as much as this error in one scenario of high confidence.
inline constexpr double kPriorError = 0.04;

}  // namespace cubesim::fit_weights
