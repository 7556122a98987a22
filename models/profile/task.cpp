#include "models/profile/task.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim::profile {
namespace {

// Also of the types that are not modelled: the first number in a type's name is its bits.
int bits_of_type(std::string_view type) {
  int bits = type == "float" ? 32 : type == "double" ? 64 : 8;
  std::from_chars(std::ranges::find_if(type, [](char letter) { return letter >= '1' && letter <= '9'; }), type.end(),
                  bits);
  return bits;
}

std::vector<TaskTensor> tensors_in(const ProfiledTensors& cells) {
  constexpr std::size_t kMostTensors = 64;
  constexpr double kLargestTensor = 1e11;
  std::vector<TaskTensor> tensors;
  const auto count = static_cast<std::size_t>(std::ranges::count(cells.shapes, ';')) + 1;
  for (std::size_t index = 0; index < std::min(count, kMostTensors); ++index) {
    try {
      StoredTensor stored = cells.at(index);
      double bytes = bits_of_type(stored.type) / 8.0;
      for (const std::int64_t extent : stored.shape) bytes *= static_cast<double>(extent);
      if (stored.shape.empty() || bytes > kLargestTensor) continue;
      tensors.push_back({std::move(stored.shape), std::move(stored.type), {std::llround(std::ceil(bytes))}});
    } catch (const UnusableRow&) {  // An empty tensor.
    }
  }
  return tensors;
}

}  // namespace

ProfiledLaunch launch_in(const Columns& columns, Cells row) {
  const auto text = [&](Column column) { return columns.text(row, column); };
  return {lower_case(text(Column::kType)),
          {text(Column::kInputShapes), text(Column::kInputTypes), text(Column::kInputFormats)},
          {text(Column::kOutputShapes), text(Column::kOutputTypes), text(Column::kOutputFormats)},
          lower_case(text(Column::kHf32)) == "yes",
          static_cast<std::int64_t>(columns.number(row, Column::kBlocks).value_or(0))};
}

bool is_communication(const Columns& columns, Cells row) {
  const std::string kind = lower_case(columns.text(row, Column::kCoreKind));
  const auto is_collective = [&](Column column) {
    const std::string start = lower_case(columns.text(row, column).substr(0, 4));
    return start == "hcom" || start == "hccl";
  };
  return kind == "communication" || kind == "hccl" || is_collective(Column::kType) || is_collective(Column::kName);
}

// A name such as aclnnMatmul_TransData_TransData ends in what was launched.
std::string_view type_of(const Columns& columns, Cells row) {
  const std::string_view type = columns.text(row, Column::kType);
  const std::string_view name = columns.text(row, Column::kName);
  return type.empty() ? name.substr(name.rfind('_') + 1) : type;
}

ProfiledTask task_in(const Columns& columns, Cells row, int line, Microseconds duration) {
  const ProfiledLaunch launch = launch_in(columns, row);
  return {repaired_utf8(type_of(columns, row)),
          line,
          duration,
          columns.start(row),
          std::string(columns.text(row, Column::kStream)),
          is_communication(columns, row),
          tensors_in(launch.inputs),
          tensors_in(launch.outputs)};
}

}  // namespace cubesim::profile
