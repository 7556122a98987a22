// What each toggle would do for one scenario, found by simulating it.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

struct ToggleTrial {
  std::string meaning;                // "Stagger the K axis"
  std::vector<std::string> settings;  // As --set takes them: "schedule.k_stagger=true".
  Microseconds duration;
  double gain = 0;  // The share of the scenario's time that it saves. Negative for a loss.
  std::string bound;
  double noise = 0;  // Of the gain.

  [[nodiscard]] bool is_a_tie() const { return std::abs(gain) < noise; }
};

struct InapplicableToggle {
  std::vector<std::string> settings;
  std::string reason;
};

struct Advice {
  Microseconds duration;            // Of the scenario as it is.
  Microseconds floor;               // What the chip's peaks allow.
  std::string floor_limit;          // The peak that sets it: "cube", "HBM" or "L2".
  double ratio_error = 0;           // The noise of a gain between kernels of one kind.
  std::vector<ToggleTrial> trials;  // The largest gain first.
  std::vector<InapplicableToggle> inapplicable;
};

}  // namespace cubesim
