// One row of a profile, whatever its operator.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/profile/columns.h"

namespace cubesim {

struct TaskTensor {
  std::vector<std::int64_t> shape;
  std::string type;
  Bytes size;
};

struct ProfiledTask {
  std::string type;
  int line = 0;
  Microseconds duration;
  std::optional<long double> start;
  std::string stream;
  bool is_communication = false;
  std::vector<TaskTensor> inputs, outputs;  // Those that have a shape.
  std::optional<std::size_t> recognised;    // An index into Profile::operators.
};

namespace profile {

ProfiledLaunch launch_in(const Columns& columns, Cells row);
bool is_communication(const Columns& columns, Cells row);
// Its type; or, where that was not recorded, the end of its name.
std::string_view type_of(const Columns& columns, Cells row);
ProfiledTask task_in(const Columns& columns, Cells row, int line, Microseconds duration);

}  // namespace profile
}  // namespace cubesim
