// cubesim as a library that takes scenarios as documents, and so takes every workload and every key.
// Bad input throws InputError, and a kernel that is wrong KernelFault. Make one call at a time in a process, from any
// thread.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cubesim/models/errors.h"

namespace cubesim::api {

// The options of the command of the same name, without their dashes: {{"vary", "matmul.k=64,128"}, {"jobs", "2"}}. A
// switch has an empty value.
using Flags = std::vector<std::pair<std::string, std::string>>;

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

// A result that makes each of its forms only when asked. It is immutable and cheap to copy.
class Run {
 public:
  struct Contents;
  explicit Run(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  [[nodiscard]] Prediction prediction() const;
  [[nodiscard]] std::string summary_json() const;
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text(bool details = false) const;
  [[nodiscard]] std::string yaml() const;                 // The scenario, with every choice filled in.
  [[nodiscard]] std::optional<std::string> step() const;  // If the run is of just one step of yaml().

  // These two simulate again, to record the events. They take trace-window, trace-cores and trace-limit.
  [[nodiscard]] std::string html(const Flags& flags = {}) const;
  // Returns what the trace leaves out, if anything.
  std::optional<std::string> save_trace(const std::string& path, const Flags& flags = {}) const;

 private:
  std::shared_ptr<const Contents> contents_;
};

// What a command prints and writes.
struct Report {
  std::string text;
  std::string json;
  std::vector<std::string> warnings;
  std::function<std::string()> html;  // Empty for an import.
};

struct ComparisonReport : Report {
  std::vector<Run> runs;
  std::size_t group_size = 0;  // The runs come in groups, each with its baseline first.
};

struct SweepReport : Report {
  std::string csv;
};

struct TuningReport : Report {
  std::vector<Run> best;  // The fastest first. Never empty.
  Run baseline;
  std::optional<Run> library;  // Unless it is the baseline, or has no such kernel.
  double lower_bound_us = 0;   // No candidate can be faster.
  bool is_exhaustive = false;
};

// `json` is an array of the scenarios.
struct ImportReport : Report {
  std::string yaml;
};

// YAML or JSON. `file_name` is for messages, and for the paths of chip files.
Document parse(std::string_view text, const std::string& file_name = "scenario.yaml");
std::vector<Document> parse_all(std::string_view text, const std::string& file_name = "scenario.yaml");
std::vector<Document> read(const std::string& path);  // A folder stands for its .yaml files.
// Takes only, step and set.
std::vector<Document> select(const std::vector<Document>& documents, const Flags& flags);

Prediction run(const Document& document);
// Takes advise and jobs.
Run simulate(const Document& document, const Flags& flags = {});
// Takes toggle and library.
ComparisonReport compare(const std::vector<Document>& documents, const Flags& flags = {});

// These run on forked workers, and take jobs. A sweep also takes vary and shard.
SweepReport sweep(const std::vector<Document>& documents, const Flags& flags);
// Also vary, try, trials, budget and top. `documents` must be just one.
TuningReport tune(const std::vector<Document>& documents, const Flags& flags = {},
                  const std::vector<Document>& candidates = {});
// Also chip, steps, all, lines, confidence and top.
ImportReport import_profile(const std::string& path, const Flags& flags);
ImportReport import_profile_text(const std::string& csv, const Flags& flags);

std::vector<std::string> chip_names();
// Of a built-in chip or a chip file, by their keys.
std::vector<std::pair<std::string, double>> chip_parameters(const std::string& name_or_path);

// An earlier file at the path stays whole unless all of the text is written. `flag` is for messages.
void save(const std::string& path, std::string_view text, const std::string& flag);

// While this is true, a call that takes long soon throws Interrupted. Any thread or signal handler may set it at any
// time.
void set_interrupted(bool interrupted);

}  // namespace cubesim::api
