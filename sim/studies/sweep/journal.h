// The finished points of a sweep, kept in a file so that it can be resumed.
#pragma once

#include <fstream>
#include <string>
#include <unordered_map>

#include "models/scenario/scenario.h"

namespace cubesim {

// Stands for all that decides a point's result: the scenario, its chip's figures, and this build of the program. So a
// row is never taken for another point's, however the sweep was changed in between.
std::string point_fingerprint(const Scenario& scenario);

// A line for each point: its fingerprint, a space, and its encoded outline. Throws InputError for a file that cannot be
// written, or that is something else.
class SweepJournal {
 public:
  explicit SweepJournal(std::string path);

  // Among the rows that the file had when it was opened. Null if there is none.
  [[nodiscard]] const std::string* find(const std::string& fingerprint) const;
  [[nodiscard]] std::size_t earlier_rows() const { return earlier_.size(); }
  void add(const std::string& fingerprint, const std::string& encoded);

 private:
  void write_line(const std::string& line);

  std::string path_;
  std::unordered_map<std::string, std::string> earlier_;
  std::ofstream file_;
};

}  // namespace cubesim
