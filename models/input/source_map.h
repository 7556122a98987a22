// From a key back to its place in a file, for what is found after reading.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/base/errors.h"

namespace cubesim {

// Where each key was written, so that an error found long after reading can still name its line.
struct SourceMap {
  Location document;
  std::map<std::string, Location> keys;  // By dotted path, such as "tiling.base".
  std::string prefix;                    // What messages put before a key, such as "steps.up.".

  // The key's place, or else its nearest written parent's, or else the document's.
  [[nodiscard]] Location find(std::string key) const;
  [[noreturn]] void refuse(const std::string& key, const std::string& problem, const std::string& remedy) const;
};

// Where the rules of a workload report to.
class Findings {
 public:
  Findings(const SourceMap& source, std::vector<std::string>& warnings) : source_(source), warnings_(warnings) {}

  [[nodiscard]] const SourceMap& source() const { return source_; }
  [[noreturn]] void refuse(const std::string& key, const std::string& problem, const std::string& remedy) const {
    source_.refuse(key, problem, remedy);
  }
  void warn(const std::string& text) { warnings_.push_back(text); }
  void inert(const std::string& key, const std::string& reason) { warn(key + " has no effect: " + reason + "."); }

 private:
  const SourceMap& source_;
  std::vector<std::string>& warnings_;
};

}  // namespace cubesim
