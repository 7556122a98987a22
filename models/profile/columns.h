// The columns of a profile that matter, found by their names in any release's spelling.
#pragma once

#include <optional>
#include <stdexcept>

#include "models/base/core.h"
#include "models/operators/profiled_launch.h"
#include "models/profile/csv_rows.h"

namespace cubesim::profile {

enum class Column : std::uint8_t {
  kName,
  kType,
  kBlocks,
  kHf32,
  kInputShapes,
  kInputTypes,
  kInputFormats,
  kOutputShapes,
  kOutputTypes,
  kOutputFormats,
  kCycles,
  kDuration,
  kCoreTime,
  kMacTime,
  kScalarTime,
  kMte1Time,
  kMte2Time,
  kFixpipeTime,
  kStart,
  kStream,
  kCoreKind,
};
inline constexpr std::size_t kColumnCount = 21;

class Columns {
 public:
  Columns(Cells header, char delimiter);

  [[nodiscard]] bool has(Column column) const { return positions_[column].has_value(); }
  [[nodiscard]] bool lists_launches() const {
    return has(Column::kDuration) && (has(Column::kType) || has(Column::kName));
  }
  [[nodiscard]] bool fits(Cells row) const;  // False if it has cells past the header's.

  [[nodiscard]] std::string_view text(Cells row, Column column) const;  // Empty for N/A.
  // Takes a spreadsheet's decimal commas and digit groups. Throws UnusableRow where they are ambiguous.
  [[nodiscard]] std::optional<double> number(Cells row, Column column) const;

  // In microseconds, with more digits than a double has. Empty if a spreadsheet has rounded or regrouped them.
  [[nodiscard]] std::optional<long double> start(Cells row) const;

 private:
  EnumArray<Column, std::optional<std::size_t>, kColumnCount> positions_{};
  std::size_t width_;
  char delimiter_;
};

// Whether it heads one of msOpProf's files, which describe one kernel core by core.
bool is_single_kernel_header(Cells header);

}  // namespace cubesim::profile
