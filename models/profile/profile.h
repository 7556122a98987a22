// The launches that a family recognises in a profiler's op_summary*.csv or kernel_details.csv.
#pragma once

#include <cstdint>
#include <istream>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/base/errors.h"
#include "models/operators/profiled_launch.h"
#include "models/profile/task.h"

namespace cubesim {

// Every launch with one op type, and the same shapes, data types and formats.
struct ProfiledOperator {
  std::string type;  // Such as MatMulV2.
  std::string name;  // Of its first launch.
  Location first_row;
  RecognisedLaunch recognised;
  std::int64_t blocks = 0;  // Block Dim; 0 when it was not recorded.
  std::int64_t launches = 0;
  Microseconds total_time;
  std::map<std::string, double> medians;  // By the keys of the result's summary.
  bool is_matmul = false;
};

// Claimed rows that were left out for one reason.
struct SkippedRows {
  std::string reason;
  Location first_row;
  std::int64_t rows = 0;
  bool is_matmul = false;
};

std::string skipped_text(const SkippedRows& skipped);  // "3 rows from line 7: REASON"

// The launches of one op type that are not simulated.
struct OtherLaunches {
  enum class Kind : std::uint8_t { kOperator, kCommunication, kWithoutShapes };
  Kind kind = Kind::kOperator;
  std::string reason;  // For the first, if a family has one.
  std::int64_t launches = 0;
  Microseconds time;
};
using OtherTypes = std::map<std::string, OtherLaunches>;

struct ProfileOptions {
  int first_line = 0;  // Rows outside these lines are passed over.
  int last_line = std::numeric_limits<int>::max();
  bool keeps_tasks = false;
};

struct Profile {
  std::vector<ProfiledOperator> operators;  // In the order of their first rows.
  std::vector<SkippedRows> skipped;
  OtherTypes others;
  std::vector<ProfiledTask> tasks;  // If asked for: all that have a duration.
  Microseconds total_time;          // Of every launch.
  std::optional<Gigahertz> clock;   // As the cycle counts imply it.
};

// Streams the file, and keeps only the times of the launches that are recognised. Throws InputError if it is no such
// profile, or has nothing that can be simulated.
Profile read_profile(std::istream& csv, const std::string& file_name, const Chip& chip,
                     const ProfileOptions& options = {});

}  // namespace cubesim
