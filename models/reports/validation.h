// Predictions beside measurements. An error is predicted over measured, less one: 0.05 is 5% too slow.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "models/operators/keys.h"
#include "models/scenario/scenario.h"

namespace cubesim {

// Two measurements that are closer than this say nothing about which kernel is faster.
inline constexpr double kOrderThreshold = 0.05;

inline std::string confidence_text(Confidence confidence) { return word_for(confidence, kConfidenceNames); }

struct FigureCheck {
  std::string key;  // Of the result's summary.
  double measured = 0;
  double predicted = 0;

  [[nodiscard]] bool is_time() const { return key.ends_with("_us"); }
  [[nodiscard]] double error() const { return measured > 0 ? predicted / measured - 1 : 0; }
};

struct ScenarioCheck {
  std::string name;
  std::string chip;
  std::string group;  // May be empty.
  Confidence confidence = Confidence::kMedium;
  std::string source;
  std::string bound;
  FigureCheck judged;
  std::vector<FigureCheck> others;  // The other measured figures, in the summary's order.
  std::optional<double> expected_error;
  std::size_t index = 0;  // Among the scenarios that were given.

  [[nodiscard]] bool as_expected() const {
    return expected_error && std::abs(judged.measured / judged.predicted - 1) <= *expected_error;
  }
};

// Of absolute errors, but for `bias`, which is the mean of the signed ones.
struct ErrorStatistics {
  std::string label;
  std::size_t count = 0;
  double mean = 0;
  double median = 0;
  double worst = 0;
  double bias = 0;
};

// Two scenarios of a group, named by which was slower on silicon. A ratio is slower over faster.
struct PairCheck {
  std::string slower;
  std::string faster;
  double measured_ratio = 1;
  double predicted_ratio = 1;

  [[nodiscard]] bool has_order() const { return measured_ratio > 1 + kOrderThreshold; }
  [[nodiscard]] bool misordered() const { return has_order() && predicted_ratio <= 1; }
  [[nodiscard]] double error() const { return predicted_ratio / measured_ratio - 1; }
};

struct GroupCheck {
  std::string name;
  ErrorStatistics times;
  ErrorStatistics ratios;
  std::vector<PairCheck> pairs;

  [[nodiscard]] auto pairs_with_order() const { return std::ranges::count_if(pairs, &PairCheck::has_order); }
  [[nodiscard]] auto pairs_misordered() const { return std::ranges::count_if(pairs, &PairCheck::misordered); }
};

struct UncheckedScenario {
  std::string name;
  std::string reason;
};

struct Validation {
  std::vector<ScenarioCheck> scenarios;  // In the order given.
  std::vector<UncheckedScenario> failed;
  std::vector<ErrorStatistics> by_confidence;
  // These leave out the scenarios of low confidence, unless there are no others.
  std::vector<ErrorStatistics> by_chip;
  std::vector<ErrorStatistics> by_figure;  // Each measured time that is not the judged one, by its key.
  ErrorStatistics ratios;                  // Over the pairs of all groups.
  std::vector<GroupCheck> groups;          // Those of two scenarios or more.
};

}  // namespace cubesim
