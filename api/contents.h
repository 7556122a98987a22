// What lies behind the opaque types of cubesim/api.h.
#pragma once

#include <vector>

#include "api/commands/options.h"
#include "cubesim/api.h"
#include "models/input/spelling.h"
#include "models/reports/advice.h"
#include "models/reports/result.h"
#include "models/scenario/document.h"

namespace cubesim::api {

struct Document::Contents {
  ScenarioDocument document;
};

struct Run::Contents {
  Scenario given;  // To simulate again.
  Result result;
  std::vector<Advice> advice;  // At most one.
};

std::vector<ScenarioDocument> documents_in(const std::vector<Document>& documents);
Run run_holding(Run::Contents contents);
// Throws InputError for a flag that is not among `known`.
Options options_from(const Flags& flags, const Names& known);

}  // namespace cubesim::api
