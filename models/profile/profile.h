// The Matmuls in a profiler's op_summary*.csv or kernel_details.csv.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/scenario/scenario.h"

namespace cubesim {

// Every launch with one op type, and the same shapes, data types and formats.
struct ProfiledMatmul {
  std::string type;  // Such as MatMulV2.
  std::string name;  // Of its first launch.
  Location first_row;
  MatmulSpec spec;
  std::int64_t blocks = 0;  // Block Dim; 0 when it was not recorded.
  std::int64_t launches = 0;
  Microseconds total_time;
  std::map<std::string, double> medians;  // By the keys of the result's summary.
  std::vector<std::string> assumptions;   // What the row left open, as sentences.
};

// Matmul rows that were left out for one reason.
struct SkippedRows {
  std::string reason;
  Location first_row;
  std::int64_t rows = 0;
};

std::string skipped_text(const SkippedRows& skipped);  // "3 rows from line 7: REASON"

struct Profile {
  std::vector<ProfiledMatmul> matmuls;  // In the order of their first rows.
  std::vector<SkippedRows> skipped;
  std::int64_t other_rows = 0;     // Launches of other operators.
  Microseconds total_time;         // Of every launch.
  std::optional<Gigahertz> clock;  // As the cycle counts imply it.
};

// Streams the file, and keeps only the times of its Matmuls. Throws InputError if it is no such profile, or has no
// Matmul that can be simulated.
Profile read_profile(std::istream& csv, const std::string& file_name);

}  // namespace cubesim
