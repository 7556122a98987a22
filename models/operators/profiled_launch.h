// One row of the vendor profiler's list of launches, as a family recognises it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip/chip.h"
#include "models/operators/search_space.h"

namespace cubesim {

// Why a row cannot be imported.
struct UnusableRow : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct StoredTensor {
  std::vector<std::int64_t> shape;  // Empty if it is not there.
  std::string type;                 // These two are in lower case, without a prefix.
  std::string format;

  [[nodiscard]] DType dtype() const;  // Throws UnusableRow.
};

// The cells on a launch's inputs, or on its outputs.
struct ProfiledTensors {
  std::string_view shapes, types, formats;

  [[nodiscard]] StoredTensor at(std::size_t index) const;  // Throws UnusableRow.
};

struct ProfiledLaunch {
  std::string type;  // In lower case.
  ProfiledTensors inputs, outputs;
  bool hf32 = false;
  std::int64_t blocks = 0;  // Block Dim; 0 when it was not recorded.
};

struct RecognisedLaunch {
  OperatorPtr workload;
  std::string name;                      // Its sizes and types, for a scenario's name.
  std::vector<std::string> assumptions;  // What the row left open, as sentences.
};

struct Importer {
  std::string_view noun;                            // For one of its launches.
  bool (*claims)(std::string_view type) = nullptr;  // Also the types that it then refuses with a reason.
  RecognisedLaunch (*recognise)(const ProfiledLaunch& launch, const Chip& chip) = nullptr;  // Throws UnusableRow.
};

inline constexpr std::int64_t kLargestExtent = (1LL << 31) - 1;

}  // namespace cubesim
