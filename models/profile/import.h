// A profile's operators as measured scenarios for one chip.
#pragma once

#include "models/profile/profile.h"
#include "models/scenario/scenario.h"

namespace cubesim {

struct ImportedOperator {
  Scenario scenario;
  std::int64_t launches = 0;
  Microseconds measured;    // The median of its launches.
  Microseconds total_time;  // Their sum.
  std::size_t index = 0;    // In Profile::operators.
  bool is_matmul = false;
};

struct Import {
  std::vector<ImportedOperator> operators;  // Each can be planned, and has a name of its own.
  std::vector<SkippedRows> skipped;         // With those that the chip cannot run.
  OtherTypes others;                        // Likewise.
  std::vector<std::string> warnings;
};

// Throws InputError if the chip can run none.
Import import_scenarios(const Profile& profile, const Platform& chip, Confidence confidence);

}  // namespace cubesim
