// cubesim as a library that takes scenarios as documents, and so takes every workload and every key.
// Bad input throws InputError, and a kernel that is wrong KernelFault.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cubesim/models/errors.h"

namespace cubesim::api {

// One scenario, as written. It is immutable and cheap to copy.
class Document {
 public:
  struct Contents;
  explicit Document(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  // A copy in which the dotted `key` has `value`, which is YAML: what --set does.
  [[nodiscard]] Document with(std::string_view key, std::string_view value) const;
  [[nodiscard]] const Contents& contents() const { return *contents_; }

 private:
  std::shared_ptr<const Contents> contents_;
};

struct Prediction {
  std::map<std::string, double> summary;  // By the keys of a result file's summary.
  std::string bound;
  std::vector<std::string> warnings;
  std::string scenario;  // As YAML, with every choice filled in.
  std::string json;      // The whole result file.
  // How far silicon may be from this time, in four cases of five. Empty where nothing like it was measured.
  std::optional<double> expected_error_pct;
};

// YAML or JSON. `file_name` is for messages, and for the paths of chip files.
Document parse(std::string_view text, const std::string& file_name = "scenario.yaml");
std::vector<Document> read(const std::string& path);

// One call at a time in a process, always from the same thread.
Prediction run(const Document& document);

std::vector<std::string> chip_names();

}  // namespace cubesim::api
