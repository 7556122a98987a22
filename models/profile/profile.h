// The launches that a family recognises in a profiler's op_summary*.csv or kernel_details.csv.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/base/errors.h"
#include "models/operators/profiled_launch.h"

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
};

// Claimed rows that were left out for one reason.
struct SkippedRows {
  std::string reason;
  Location first_row;
  std::int64_t rows = 0;
};

std::string skipped_text(const SkippedRows& skipped);  // "3 rows from line 7: REASON"

struct Profile {
  std::vector<ProfiledOperator> operators;  // In the order of their first rows.
  std::vector<SkippedRows> skipped;
  std::int64_t other_rows = 0;     // Launches of other operators.
  Microseconds total_time;         // Of every launch.
  std::optional<Gigahertz> clock;  // As the cycle counts imply it.
};

// Streams the file, and keeps only the times of the launches that are recognised. Throws InputError if it is no such
// profile, or has nothing that can be simulated.
Profile read_profile(std::istream& csv, const std::string& file_name, const Chip& chip);

// What the families call the launches that they recognise, for messages.
std::string importable_nouns(std::string_view ending = "");

}  // namespace cubesim
